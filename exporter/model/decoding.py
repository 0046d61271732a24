"""From JSON to shapes. A bad field spoils one section of one object, and nothing else."""

import copy
import json
import re
from functools import cache
from typing import Any, TypeVar, cast, get_args

import msgspec

from exporter.model import limits
from exporter.model.lenient import Lenient
from exporter.model.shapes import Object, Shape
from exporter.util.secrecy import without_url_secrets
from exporter.util.text import encodable

T = TypeVar("T")
ObjectT = TypeVar("ObjectT", bound=Object)

_FAULT = "<fault>"
_STRING_OR_BRACKET = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it is nested deeper than the limit of {limits.NESTING} levels")


def decode_envelope(data: bytes | bytearray, shape: type[T]) -> T:
    """Decode a page or an event, whatever the objects in it hold. Raises ValueError."""
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, RecursionError):
        plain = normalize_json(json.loads(_truncate_nesting(data)))
        return msgspec.json.decode(msgspec.json.encode(plain), type=shape)


def decode_object(data: msgspec.Raw, shape: type[ObjectT]) -> ObjectT:
    try:
        decoded: ObjectT = _decoder(shape).decode(data)
    except (ValueError, RecursionError):
        return convert_object(normalize_json(json.loads(_truncate_nesting(bytes(data)))), shape)
    return _without_secrets(decoded)


@cache
def _decoder(shape: type[Any]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, dec_hook=_decode_lenient)


def _encode_lenient(value: Lenient[Any]) -> object:
    return {_FAULT: value.fault} if value.fault else value.value


# Gives JSON that decodes to an equal object, faults included.
encode_object = msgspec.json.Encoder(enc_hook=_encode_lenient).encode


def _without_secrets(decoded: ObjectT) -> ObjectT:
    """Operators quote URLs in their errors. Encoding is the quickest way to look at every field."""
    return without_secrets(decoded) if b"://" in encode_object(decoded) else decoded


def without_secrets(value: T) -> T:
    """A shape or plain JSON, less the user, the password and the query of every URL in it."""
    clean: Any = value
    if isinstance(value, str):
        clean = without_url_secrets(value)
    elif isinstance(value, dict):
        clean = {without_secrets(key): without_secrets(each) for key, each in value.items()}
    elif isinstance(value, list | tuple):
        clean = type(value)(map(without_secrets, value))
    elif isinstance(value, Lenient):
        clean = Lenient(without_secrets(value.value), without_secrets(value.fault))
    elif isinstance(value, Shape):
        clean = copy.copy(value)
        for field in value.__struct_fields__:
            clean.keep_only(field, without_secrets(getattr(value, field)))
    return value if clean == value else cast(T, clean)  # The original may be shared already.


def decode_whole(data: msgspec.Raw) -> Any:
    """As `decode_plain`, but many times faster, since it keeps nulls."""
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        return decode_plain(data)


def decode_plain(data: msgspec.Raw) -> Any:
    try:
        return normalize_json(msgspec.json.decode(data))
    except (ValueError, RecursionError):
        return normalize_json(json.loads(_truncate_nesting(bytes(data))))


def _decode_lenient(declared: type[Any], value: object) -> Lenient[Any]:
    if value is None:
        raise ValueError("null")  # The caller then drops nulls, and the field takes its default.
    if isinstance(value, dict) and value.get(_FAULT):
        return Lenient(None, str(value[_FAULT]))
    try:
        return Lenient(msgspec.convert(normalize_json(value), get_args(declared)[0], strict=False))
    except msgspec.ValidationError as error:
        return Lenient(None, str(error))


def convert_object(plain: object, shape: type[ObjectT], *, typed: bool = True) -> ObjectT:
    """Keep every section that can be read, and name the first fault.

    `plain` comes from `normalize_json`. Without `typed`, text may stand for a number or a boolean.
    """
    return _without_secrets(_convert(plain, shape, typed))


def _convert(plain: object, shape: type[ObjectT], typed: bool) -> ObjectT:
    try:
        return msgspec.convert(plain, shape, strict=typed, dec_hook=_decode_lenient)
    except msgspec.ValidationError as error:
        fault = str(error)
    sections = dict(plain) if isinstance(plain, dict) else {}
    metadata_shape = type(shape().metadata)
    sections["metadata"] = _readable_fields(sections.get("metadata"), metadata_shape, typed)
    salvaged = msgspec.convert(
        _readable_fields(sections, shape, typed), shape, strict=typed, dec_hook=_decode_lenient
    )
    return msgspec.structs.replace(salvaged, fault=fault)


def _readable_fields(plain: object, shape: type[Any], typed: bool) -> dict[str, object]:
    readable = {}
    for name, value in plain.items() if isinstance(plain, dict) else ():
        try:
            msgspec.convert({name: value}, shape, strict=typed, dec_hook=_decode_lenient)
        except msgspec.ValidationError:
            continue
        readable[name] = value
    return readable


def normalize_json(value: Any, depth: int = 1) -> Any:
    """Read as Go does: a null field is a missing one, and a lone surrogate is U+FFFD."""
    if isinstance(value, str):
        return encodable(str(value))
    if not isinstance(value, dict | list):
        return value
    if depth > limits.NESTING:
        raise TooDeepError
    if isinstance(value, list):
        return [normalize_json(item, depth + 1) for item in value]
    return {
        encodable(str(k)): normalize_json(item, depth + 1)
        for k, item in value.items()
        if item is not None
    }


def _truncate_nesting(data: bytes | bytearray) -> bytes:
    """Replace what is nested past the limit with null.

    The API server stores 10,000 levels, which overflows any parser here. No shape reads that
    deep, so one tenant's object need not cost a whole page.
    """
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(data):
        if token[0] in (b"[", b"{"):
            depth += 1
            if depth == limits.NESTING + 1:
                kept += [data[start : token.start()], b"null"]
                start = len(data)
        elif token[0] in (b"]", b"}"):
            depth -= 1
            if depth == limits.NESTING:
                start = token.end()
    return b"".join([*kept, data[start:]])
