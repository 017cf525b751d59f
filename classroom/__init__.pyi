from .roster import Roster as Roster
from .roster import Student as Student
from .roster import read_roster as read_roster
