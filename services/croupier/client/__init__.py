"""A backend's way in: send a command and get its entry, follow a table, receive hole cards."""

from croupier.client.client import Client
from croupier.client.exchange import NoAnswerError
from croupier.client.feed import Feed
from croupier.client.letters import UnsendableError

__all__ = ["Client", "Feed", "NoAnswerError", "UnsendableError"]
