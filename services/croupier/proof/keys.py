"""The deck, audit and signing keys. Each is a ring: one is in use, and older ones still open and verify."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from itertools import takewhile

from nacl.signing import SigningKey

from croupier.decider.time import Timestamp
from croupier.errors import SettingError

KEY_BYTES = 32


class Purpose(StrEnum):
    DECK = "deck"
    AUDIT = "audit"
    SIGNING = "signing"
    PUBLIC = "public"


class MissingKeyError(SettingError):
    def __init__(self, purpose: Purpose, key_id: str) -> None:
        wanted = f"the {purpose} key {key_id}" if key_id else f"a {purpose} key"
        super().__init__(f"{wanted} is needed, and is not among the keys given: check --keys")


def key_id(purpose: Purpose, key: bytes) -> str:
    """An id follows from its key, so a wrong key can never pass for the right one."""
    if purpose is Purpose.SIGNING:
        return key_id(Purpose.PUBLIC, public_half(key))
    return sha256(b"croupier key id:" + key).hexdigest()[:12]


def public_half(signing_key: bytes) -> bytes:
    return bytes(SigningKey(signing_key).verify_key)


@dataclass(frozen=True)
class Ring:
    purpose: Purpose
    active: str = ""
    keys: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    valid_until: Mapping[str, Timestamp] = field(default_factory=dict)
    """For each public key that was rotated out, the last time at which it may have signed."""

    def __getitem__(self, wanted: str) -> bytes:
        try:
            return self.keys[wanted]
        except KeyError:
            raise MissingKeyError(self.purpose, wanted) from None

    def __contains__(self, wanted: str) -> bool:
        return wanted in self.keys

    def __bool__(self) -> bool:
        return bool(self.keys)

    @property
    def first(self) -> str:
        """The oldest key's id. That of the public keys is the room's id, since no key is ever dropped."""
        return next(iter(self.keys), "")

    def has_expired(self, key: str, at: Timestamp) -> bool:
        return at > self.valid_until.get(key, at)

    def with_older_keys_ending(self, at: Timestamp) -> "Ring":
        """Gives a last valid time to each key that came before the active one, unless that key has one."""
        older = takewhile(lambda key: key != self.active, self.keys)
        return replace(self, valid_until={**dict.fromkeys(older, at), **self.valid_until})

    def with_key(self, key: bytes) -> "Ring":
        return replace(self, keys={**self.keys, key_id(self.purpose, key): key})

    def with_newest_active(self) -> "Ring":
        return replace(self, active=list(self.keys)[-1])


@dataclass(frozen=True)
class Keys:
    """Whatever one role holds. The rings that it does not hold are empty."""

    deck: Ring = Ring(Purpose.DECK)
    audit: Ring = Ring(Purpose.AUDIT)
    signing: Ring = Ring(Purpose.SIGNING)
    public: Ring = Ring(Purpose.PUBLIC)

    @classmethod
    def generate(cls) -> "Keys":
        return cls().staged().activated()

    def staged(self) -> "Keys":
        """With a new key in each ring, known but not yet in use, so that every dealer can learn it first."""
        deck, audit, signing = (secrets.token_bytes(KEY_BYTES) for _ in range(3))
        return Keys(
            self.deck.with_key(deck),
            self.audit.with_key(audit),
            self.signing.with_key(signing),
            self.public.with_key(public_half(signing)),
        )

    def activated(self) -> "Keys":
        return Keys(
            *(ring.with_newest_active() for ring in (self.deck, self.audit, self.signing, self.public))
        )
