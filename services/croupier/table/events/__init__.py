"""What happens at a table around its hands."""

from croupier.table.events.conduct import (
    CardOrigin,
    HandVoided,
    TableClosed,
    TableClosing,
    TableOpened,
    TablePaused,
    TableResumed,
)
from croupier.table.events.duties import (
    Orders,
    OrdersReceived,
    ReleaseFinished,
    ReleaseOrdered,
    RoundFinished,
)
from croupier.table.events.hands import (
    AuditSealed,
    CardsCommitted,
    CardsResent,
    DeadlineMoved,
    DeadlineReason,
    HandScheduled,
    TimeBankUsed,
)
from croupier.table.events.seats import (
    BlindMissed,
    ChipsAdded,
    LeaveReason,
    LineUpSet,
    PlayerLeaving,
    PlayerLeft,
    PlayerSatIn,
    PlayerSatOut,
    PlayerSeated,
    StraddleSet,
    TopUpDeferred,
)

__all__ = [
    "AuditSealed",
    "BlindMissed",
    "CardOrigin",
    "CardsCommitted",
    "CardsResent",
    "ChipsAdded",
    "DeadlineMoved",
    "DeadlineReason",
    "HandScheduled",
    "HandVoided",
    "LeaveReason",
    "LineUpSet",
    "Orders",
    "OrdersReceived",
    "PlayerLeaving",
    "PlayerLeft",
    "PlayerSatIn",
    "PlayerSatOut",
    "PlayerSeated",
    "ReleaseFinished",
    "ReleaseOrdered",
    "RoundFinished",
    "StraddleSet",
    "TableClosed",
    "TableClosing",
    "TableEvent",
    "TableOpened",
    "TablePaused",
    "TableResumed",
    "TimeBankUsed",
    "TopUpDeferred",
]

TableEvent = (
    TableOpened
    | PlayerSeated
    | PlayerLeaving
    | PlayerLeft
    | TopUpDeferred
    | ChipsAdded
    | LineUpSet
    | PlayerSatOut
    | PlayerSatIn
    | StraddleSet
    | BlindMissed
    | HandScheduled
    | CardsCommitted
    | AuditSealed
    | CardsResent
    | DeadlineMoved
    | TimeBankUsed
    | TablePaused
    | TableResumed
    | HandVoided
    | TableClosing
    | TableClosed
    | OrdersReceived
    | ReleaseOrdered
    | ReleaseFinished
    | RoundFinished
)
