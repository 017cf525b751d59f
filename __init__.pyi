from .algebra.errors import InputError as InputError
