"""The chain: each record names the hash of the one before it, and some are signed."""

import re
from binascii import a2b_base64
from functools import lru_cache
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from croupier.proof.keys import Ring
from croupier.proof.seals import labelled

_SIGNATURE = re.compile(rb',"sig":"(\w{1,64}):([A-Za-z0-9+/]{85}[AQgw]==)"}\Z')
_SIGNATURE_MOST_BYTES = 200


def link(record: bytes) -> str:
    """What the stream's next record holds as `prev`."""
    return sha256(record).hexdigest()


def sign(signing: Ring, record: bytes) -> bytes:
    signature = _private(signing[signing.active]).sign(record)
    return b'%b,"sig":"%b"}' % (record[:-1], labelled(signing.active, signature).encode())


def is_signed_by(public: Ring, record: bytes) -> bool:
    """Whether the record ends in a true signature. Raises `MissingKeyError` if it names an unknown key."""
    found = _SIGNATURE.search(record, max(0, len(record) - _SIGNATURE_MOST_BYTES))
    if found is None:
        return False
    try:
        _public(public[found[1].decode()]).verify(a2b_base64(found[2]), record[: found.start()] + b"}")
    except InvalidSignature:
        return False
    return True


_private = lru_cache(maxsize=8)(Ed25519PrivateKey.from_private_bytes)
_public = lru_cache(maxsize=64)(Ed25519PublicKey.from_public_bytes)
