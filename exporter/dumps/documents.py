"""From the bytes of one file to the Kubernetes objects in it."""

import contextlib
import io
import json
import os
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import yaml

from exporter.dumps.yaml_documents import yaml_documents
from exporter.model import limits
from exporter.model.decoding import TooDeepError

_NOT_BLANK = re.compile(r"[^\s\ufeff]")
# YAML's flow style begins with a bracket too, but not with a key in double quotes.
_JSON_START = re.compile(r'[\[\s]*+(?:\{\s*+(?:["}]|\Z)|[]"]|\Z)')
_TABLE_HEADING = re.compile(r"(NAMESPACE|NAME)(\s{2,}|\t|\r?$)", re.MULTILINE)
# What is left where JSON was cut off: an open string, or at most one word.
_LAST_TOKEN = re.compile(r'(?:"(?:[^"\\]|\\.)*+\\?|\s*+\S*+\s*+)\Z', re.DOTALL)
_ASK_FOR_OBJECTS = "save it with kubectl get -o json or -o yaml"


class DumpError(Exception):
    pass


class LimitError(DumpError):
    """The file is past a stated limit, and so was not read at all."""


class EmptyError(DumpError):
    def __init__(self) -> None:
        super().__init__("it is empty")


class UndecodableError(DumpError):
    def __init__(self, message: str, legible: str | None) -> None:
        super().__init__(message)
        # The ASCII characters in it, or None if there is no telling what it holds.
        self.legible = legible


class Found(NamedTuple):
    group: str
    kind: str
    body: dict[str, Any]
    # False for YAML, where every scalar is still text.
    typed: bool


def check_size(size: int) -> None:
    if size > limits.DUMP_BYTES:
        raise LimitError(f"it is larger than the limit of {limits.DUMP_BYTES // limits.MIB} MiB")


def read_text(file: IO[bytes]) -> str:
    with contextlib.suppress(OSError, AttributeError):  # A pipe or a member has no size of its own.
        check_size(os.fstat(file.fileno()).st_size)
    data = bytearray()
    while chunk := file.read(io.DEFAULT_BUFFER_SIZE * 128):
        data += chunk
        check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        raise UndecodableError("it is compressed: unpack it first", None)
    # Tells UTF-8, UTF-16 and UTF-32 apart, with or without a mark.
    encoding = json.detect_encoding(bytes(data[:4]))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        cut = "cut off, or " if error.end >= len(error.object) else ""
        message = f"it is {cut}not {encoding.upper()} text at byte {error.start}"
        raise UndecodableError(
            message, data.replace(b"\0", b"").decode("ascii", "ignore")
        ) from None


def objects_in(text: str, *, required: bool = False) -> list[Found]:
    """Every Kubernetes object, lists unwrapped.

    A file that is about something else gives none, or with `required` a DumpError.
    """
    start = _NOT_BLANK.search(text)
    if not start:
        raise EmptyError
    if _TABLE_HEADING.match(text, start.start()):
        raise DumpError(f"it is kubectl's table output: {_ASK_FOR_OBJECTS}")
    try:
        # A stream of YAML documents may begin with one that is JSON.
        typed = bool(_JSON_START.match(text, start.start())) and "\n---" not in text
        found: list[Found] = []
        has_list = False
        for document in _json_documents(text) if typed else _whole_yaml_documents(text):
            found += unwrap(document, typed)
            has_list |= isinstance(document, dict) and "items" in document
    except json.JSONDecodeError as error:
        place = f"at line {error.lineno}, column {error.colno}"
        if _LAST_TOKEN.match(text, error.pos):
            raise DumpError(f"it is cut off {place}") from None
        raise DumpError(f"it is not valid JSON {place}: {error.msg}") from None
    except yaml.MarkedYAMLError as error:
        read = text[: error.problem_mark.index if error.problem_mark else 0]
        # libyaml reads ahead of our own count of levels, and has a limit too.
        if sum(map(read.count, "[{")) - sum(map(read.count, "]}")) > limits.NESTING:
            raise DumpError(TooDeepError()) from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DumpError(
            f"it is cut off or not valid YAML at line {line}: {error.problem}"
        ) from None
    except RecursionError:
        raise DumpError(TooDeepError()) from None
    except (ValueError, yaml.YAMLError) as error:
        raise DumpError(str(error).partition("\n")[0]) from None
    if required and not (found or has_list):  # An empty list is a fair answer from kubectl.
        raise DumpError("it holds no Kubernetes object")
    return found


def _json_documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while start := _NOT_BLANK.search(text, position):
        document, position = decoder.raw_decode(text, start.start())
        yield document


def _whole_yaml_documents(text: str) -> Iterator[Any]:
    for document in yaml_documents(text):
        # kubectl writes a list's kind last, and what is left of a cut file is still valid YAML.
        is_list = isinstance(document, dict) and {"apiVersion", "items"} <= document.keys()
        if is_list and not str(document.get("kind")).endswith("List"):
            raise DumpError("it is cut off: its list ends before the line `kind: List`")
        yield document


def unwrap(document: Any, typed: bool, version: Any = None, kind: Any = None) -> Iterator[Found]:
    if isinstance(document, list):
        for item in document:
            yield from unwrap(item, typed, version, kind)
    if not isinstance(document, dict):
        return
    version, kind = document.get("apiVersion") or version, document.get("kind") or kind
    if kind == "Table" and "rows" in document:
        raise DumpError(f"it is the API server's table form: {_ASK_FOR_OBJECTS}")
    if "items" in document and str(kind or "List").endswith("List"):
        metadata = document.get("metadata")
        if isinstance(metadata, dict) and metadata.get("continue"):
            raise DumpError(f"it is only one page of a longer list: {_ASK_FOR_OBJECTS}")
        # The items of a typed list, such as a PodList, leave out what its own name says.
        item_kind = str(kind or "").removesuffix("List")
        yield from unwrap(document["items"], typed, *((version, item_kind) if item_kind else ()))
    elif isinstance(version, str) and isinstance(kind, str):
        yield Found(version.rpartition("/")[0], kind, document, typed)
    elif "metadata" in document and ("spec" in document or "status" in document):
        yield Found("", "", document, typed)  # an object of some kind, to be reported
