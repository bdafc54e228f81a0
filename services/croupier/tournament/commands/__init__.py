"""What a backend can ask of a tournament. Its players act at their tables, by the tables' commands."""

# isort: off
from croupier.tournament.commands.base import *
from croupier.tournament.commands.opening import *
from croupier.tournament.commands.entries import *
from croupier.tournament.commands.operators import *
from croupier.tournament.commands.deals import *
