from . import nice as nice
