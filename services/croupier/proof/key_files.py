"""Keys on disk: one JSON file for each role, which holds just the rings that the role may have."""

import base64
import json
import os
import tempfile
from enum import StrEnum
from pathlib import Path

from croupier.errors import SettingError
from croupier.proof.keys import KEY_BYTES, Keys, Purpose, Ring, key_id

FORMAT = 1


class Role(StrEnum):
    """From the most trusted to the least."""

    DEALER = "dealer"
    AUDITOR = "auditor"
    PUBLIC = "public"

    @property
    def file_name(self) -> str:
        return f"{self}.json"


_RINGS = {
    Role.DEALER: tuple(Purpose),
    Role.AUDITOR: (Purpose.AUDIT, Purpose.PUBLIC),
    Role.PUBLIC: (Purpose.PUBLIC,),
}


def load(path: Path, role: Role) -> Keys:
    """Read a key file, or a folder's file for the role. A reader of the log makes do with the public keys."""
    if path.is_dir():
        choices = [role] if role is Role.DEALER else [role, Role.DEALER, Role.PUBLIC]
        path = next(
            (path / c.file_name for c in choices if (path / c.file_name).exists()), path / role.file_name
        )
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise SettingError(f"{path} has a format that this version cannot read")
        keys = Keys(**{str(p): _ring(p, stored[p]) for p in _RINGS[role] if p in stored})
    except OSError as error:
        raise SettingError(
            f"cannot read keys from {path}: {error.strerror}; `croupier keys` makes them"
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SettingError(f"{path} is damaged, or is not a key file") from None
    if role is Role.DEALER and not (keys.deck and keys.audit and keys.signing):
        raise SettingError(f"{path} lacks a dealer's keys, which are in {Role.DEALER.file_name}")
    return keys


def save(keys: Keys, folder: Path) -> None:
    """Write every role's file. Each appears whole or not at all, and the dealer's, which holds all, first."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for role, purposes in _RINGS.items():
            rings = {purpose: _stored(getattr(keys, purpose)) for purpose in purposes}
            text = json.dumps({"format": FORMAT, "role": role, **rings}, indent=2) + "\n"
            _replace(folder / role.file_name, text, 0o644 if role is Role.PUBLIC else 0o600)
    except OSError as error:
        raise SettingError(f"cannot write keys to {folder}: {error.strerror}") from None


def _stored(ring: Ring) -> dict[str, object]:
    return {
        "active": ring.active,
        "keys": {name: base64.b64encode(key).decode() for name, key in ring.keys.items()},
    }


def _ring(purpose: Purpose, stored: dict[str, dict[str, str]]) -> Ring:
    keys = {name: base64.b64decode(key, validate=True) for name, key in stored["keys"].items()}
    active = str(stored["active"])
    if active not in keys or any(len(k) != KEY_BYTES or key_id(purpose, k) != n for n, k in keys.items()):
        raise ValueError("a key does not match its id")
    return Ring(purpose, active, keys)


def _replace(path: Path, text: str, mode: int) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".", delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).chmod(mode)
    Path(file.name).replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
