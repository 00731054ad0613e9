"""The msgpack wrapper round every artifact: what it is, and what it was compiled for."""

from typing import Any, Final, NamedTuple
from zlib import crc32

import msgpack

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.key import ShaderKey

_NAME: Final = "slotwise"
_MAGIC: Final = b"\x97\xa8slotwise"  # an array of seven, and its first item
_SEAL_BYTES: Final = 4  # the last item; nil there says that the artifact was edited on purpose


class Envelope(NamedTuple):
    format: int  # the FORMAT of the module that flattened the body
    stage: str  # the one that made it
    chip: str
    key: ShaderKey
    body: Any


def is_artifact(data: bytes) -> bool:
    return data.startswith(_MAGIC)


def is_edited(data: bytes) -> bool:
    """Whether an artifact that unpacks has nil for its checksum."""
    return data[-_SEAL_BYTES:] != _seal(data[:-_SEAL_BYTES])


def pack(envelope: Envelope) -> bytes:
    version, stage, chip, key, body = envelope
    fields = (_NAME, version, stage, chip, key._asdict(), body, bytes(_SEAL_BYTES))
    data: bytes = msgpack.packb(fields)[:-_SEAL_BYTES]
    return data + _seal(data)


def _seal(data: bytes) -> bytes:
    """A flipped bit often leaves a valid artifact, of another shader."""
    return crc32(data).to_bytes(_SEAL_BYTES)


def unpack(data: bytes) -> Envelope:
    try:
        _, version, stage, chip, key, body, seal = msgpack.unpackb(data, strict_map_key=False)
        envelope = Envelope(version, stage, chip, ShaderKey(**key), body)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise InvalidArtifactError(f"it does not decode ({error})") from None
    if seal is not None and seal != _seal(data[:-_SEAL_BYTES]):
        raise InvalidArtifactError("its checksum is wrong; after an edit, make the last item nil")
    header = [type(field) for field in (version, stage, chip, *envelope.key)]
    if header != [int, str, str] + [type(default) for default in ShaderKey()]:
        raise InvalidArtifactError("its header is malformed")
    return envelope
