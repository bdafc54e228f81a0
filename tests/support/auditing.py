"""An audit of a log in this process."""

from croupier.audit.run import conclude
from croupier.audit.scope import Scope
from croupier.audit.share import Share, audit_share
from croupier.log.records import Topic


def audited(log, keys, **scope):
    """The `Tally`, whose `failures` are empty for an honest log."""
    scope = Scope(keys, **scope)
    tally = audit_share(log, Share(log.ends(Topic.EVENTS)), scope, lambda offsets: None)
    conclude(tally, scope)
    return tally
