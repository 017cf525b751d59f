from .catalogue import list_contracts as list_contracts
from .catalogue import list_problems as list_problems
from .keys import write_keys as write_keys
from .pdf import to_pdf as to_pdf
from .soundness import Unsound as Unsound
