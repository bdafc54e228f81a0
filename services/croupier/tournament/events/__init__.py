"""What happens in a tournament. Its own stream suffices for the standings and for the books.

Each `money_moved` directly follows the event that says what it is made of. In the end
debits + overlay = credits + fees + tickets.
"""

from croupier.tournament.events.clock import (
    BreakStarted,
    ClockStarted,
    ClockStopped,
    LastCallStarted,
    LevelStarted,
    TournamentPaused,
    TournamentResumed,
    TournamentStarted,
    WaitExtended,
    WorkDeferred,
    WorkFinished,
)
from croupier.tournament.events.deals import DealAccepted, DealFailed, DealFailure, DealOffered, DealProposed
from croupier.tournament.events.entries import (
    ChipsBought,
    ChipsDelivered,
    EntriesClosed,
    PlayerBarred,
    PlayerRegistered,
    PlayerUnregistered,
    Purchase,
    TournamentOpened,
)
from croupier.tournament.events.floor import (
    HandForHandEnded,
    HandForHandStarted,
    MoveMade,
    MoveOrdered,
    PlayerAssigned,
    PlayerSent,
    PlayerUnseated,
    RoundEnded,
    RoundPlayed,
    RoundStarted,
    StacksReported,
    TableAdded,
    TableBreaking,
    TableBroken,
    TablesTold,
)
from croupier.tournament.events.results import (
    BountyWon,
    Ending,
    EntryRefunded,
    PlayerEliminated,
    PlayerPlaced,
    PlayStopped,
    PlayStopping,
    RefundBasis,
    TournamentCancelled,
    TournamentEnded,
)

__all__ = [
    "BountyWon",
    "BreakStarted",
    "ChipsBought",
    "ChipsDelivered",
    "ClockStarted",
    "ClockStopped",
    "DealAccepted",
    "DealFailed",
    "DealFailure",
    "DealOffered",
    "DealProposed",
    "Ending",
    "EntriesClosed",
    "EntryRefunded",
    "HandForHandEnded",
    "HandForHandStarted",
    "LastCallStarted",
    "LevelStarted",
    "MoveMade",
    "MoveOrdered",
    "PlayStopped",
    "PlayStopping",
    "PlayerAssigned",
    "PlayerBarred",
    "PlayerEliminated",
    "PlayerPlaced",
    "PlayerRegistered",
    "PlayerSent",
    "PlayerUnregistered",
    "PlayerUnseated",
    "Purchase",
    "RefundBasis",
    "RoundEnded",
    "RoundPlayed",
    "RoundStarted",
    "StacksReported",
    "TableAdded",
    "TableBreaking",
    "TableBroken",
    "TablesTold",
    "TournamentCancelled",
    "TournamentEnded",
    "TournamentEvent",
    "TournamentOpened",
    "TournamentPaused",
    "TournamentResumed",
    "TournamentStarted",
    "WaitExtended",
    "WorkDeferred",
    "WorkFinished",
]

TournamentEvent = (
    TournamentOpened
    | PlayerRegistered
    | PlayerUnregistered
    | ChipsBought
    | ChipsDelivered
    | PlayerBarred
    | EntriesClosed
    | TournamentStarted
    | LevelStarted
    | BreakStarted
    | ClockStarted
    | ClockStopped
    | TournamentPaused
    | TournamentResumed
    | LastCallStarted
    | WaitExtended
    | WorkDeferred
    | WorkFinished
    | TableAdded
    | PlayerSent
    | PlayerAssigned
    | StacksReported
    | MoveOrdered
    | MoveMade
    | PlayerUnseated
    | TableBreaking
    | TableBroken
    | TablesTold
    | RoundStarted
    | RoundPlayed
    | RoundEnded
    | HandForHandStarted
    | HandForHandEnded
    | DealProposed
    | DealOffered
    | DealAccepted
    | DealFailed
    | BountyWon
    | PlayerEliminated
    | PlayStopping
    | PlayStopped
    | PlayerPlaced
    | EntryRefunded
    | TournamentEnded
    | TournamentCancelled
)
