"""Each stream's records form a chain, in which some records are signed.

- `prev` is the SHA-256 of the exact bytes of the stream's previous record, with its signature. It is null in
  a stream's first record.
- `seq` is 1 in a stream's first record, and then rises by one. An entry whose first event is `restored` skips
  ahead, and that event's `last_seq` is the previous record's `seq`.
- A signature is Ed25519, written as `KEYID:BASE64`.
- A signed record ends in `,"sig":"KEYID:BASE64"}`. The signature is over the record with that member cut out.
- Some events, such as `hand_ended` and `money_moved`, must be in a signed record. The reference of events
  marks each of them with "The event's entry is signed."
"""

import re
from binascii import a2b_base64
from functools import lru_cache
from hashlib import sha256

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from croupier.proof.keys import Ring
from croupier.proof.seals import labelled

SIGNATURE = re.compile(r"(\w{1,64}):([A-Za-z0-9+/]{85}[AQgw]==)", re.ASCII)
_LAST_MEMBER = re.compile(rb',"sig":"(%b)"}\Z' % SIGNATURE.pattern.encode())
_SIGNATURE_MOST_BYTES = 200


def link(record: bytes) -> str:
    """What the stream's next record holds as `prev`."""
    return sha256(record).hexdigest()


def sign(signing: Ring, record: bytes) -> bytes:
    return b'%b,"sig":"%b"}' % (record[:-1], signature(signing, record).encode())


def is_signed_by(public: Ring, record: bytes) -> bool:
    """Whether the record ends in a true signature. Raises `MissingKeyError` if it names an unknown key."""
    found = _LAST_MEMBER.search(record, max(0, len(record) - _SIGNATURE_MOST_BYTES))
    return found is not None and is_signature(public, record[: found.start()] + b"}", found[1].decode())


def signature(signing: Ring, message: bytes) -> str:
    return labelled(signing.active, _private(signing[signing.active]).sign(message).signature)


def is_signature(public: Ring, message: bytes, claimed: str) -> bool:
    """Raises `MissingKeyError` if it names an unknown key."""
    found = SIGNATURE.fullmatch(claimed)
    if found is None:
        return False
    try:
        _public(public[found[1]]).verify(message, a2b_base64(found[2]))
    except BadSignatureError:
        return False
    return True


# libsodium makes the same signatures as OpenSSL in a fifth less time, and checks them in a third less.
_private = lru_cache(maxsize=8)(SigningKey)
_public = lru_cache(maxsize=64)(VerifyKey)
