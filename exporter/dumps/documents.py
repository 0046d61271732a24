"""From the bytes of one file to the Kubernetes objects in it."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import yaml

from exporter.dumps.errors import DumpError, EmptyError
from exporter.dumps.yaml_documents import Unquoted, yaml_documents
from exporter.model import limits
from exporter.model.decoding import TooDeepError

_NOT_BLANK = re.compile(r"[^\s\ufeff]")
_ASK_FOR_OBJECTS = "save it with kubectl get -o json or -o yaml"
_NO_OBJECT = f"it holds no Kubernetes object: {_ASK_FOR_OBJECTS}"


class Found(NamedTuple):
    group: str
    kind: str
    body: dict[str, Any]
    # False for YAML, where every scalar is still text.
    typed: bool
    version: str = ""


def check_size(size: int) -> None:
    if size > limits.DUMP_BYTES:
        raise DumpError(f"it is larger than the limit of {limits.DUMP_BYTES // limits.MIB} MiB")


def read_bytes(file: IO[bytes]) -> bytearray:
    with contextlib.suppress(OSError, AttributeError):  # A pipe or a member has no size of its own.
        check_size(os.fstat(file.fileno()).st_size)
    data = bytearray()
    while chunk := file.read(limits.MIB):
        data += chunk
        check_size(len(data))
    return data


def objects_in(file: IO[bytes], *, required: bool = False) -> list[Found]:
    """Every Kubernetes object, lists unwrapped.

    A file that is about something else gives none, or with `required` a DumpError.
    """
    documents, typed = documents_in(file)
    found = objects_of(documents, typed)
    # An empty list is a fair answer from kubectl.
    has_list = any(isinstance(each, dict) and "items" in each for each in documents)
    if required and not (found or has_list):
        raise DumpError(_NO_OBJECT)
    return found


def objects_of(document: Any, typed: bool) -> list[Found]:
    try:
        return list(unwrap(document, typed))
    except RecursionError:
        raise DumpError(TooDeepError()) from None


def documents_in(file: IO[bytes], unquoted: Unquoted | None = None) -> tuple[list[Any], bool]:
    """The documents, and whether they were JSON. Raises DumpError."""
    data = read_bytes(file)
    documents: list[Any] = []
    try:
        text = data.decode(json.detect_encoding(data))
        del data
        try:
            documents, typed = list(_json_documents(text)), True
        except json.JSONDecodeError:
            typed = False
            for document in _whole_yaml_documents(text, unquoted):
                documents.append(document)  # One by one, so that an error can name its own.
    except UnicodeDecodeError as error:
        what = f"{error.encoding.upper()} text at byte {error.start}"
        raise DumpError(f"it is cut off, or not {what}") from None
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and has a limit too.
            raise DumpError(TooDeepError()) from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        what = f"not valid JSON or YAML at line {line}, in document {len(documents) + 1}"
        raise DumpError(f"it is cut off, or {what}: {error.problem}") from None
    except RecursionError:
        raise DumpError(TooDeepError()) from None
    except (ValueError, yaml.YAMLError) as error:
        where = f", in document {len(documents) + 1}" if documents else ""
        raise DumpError(str(error).partition("\n")[0] + where) from None
    if not _NOT_BLANK.search(text):
        raise EmptyError
    if any(isinstance(each, str) and each.startswith("NAME") for each in documents):
        raise DumpError(_NO_OBJECT)
    return documents, typed


def _json_documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while start := _NOT_BLANK.search(text, position):
        document, position = decoder.raw_decode(text, start.start())
        yield document


def _whole_yaml_documents(text: str, unquoted: Unquoted | None) -> Iterator[Any]:
    for document in yaml_documents(text, unquoted):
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
        group, _, own_version = version.rpartition("/")
        yield Found(group, kind, document, typed, own_version)
    elif "metadata" in document and ("spec" in document or "status" in document):
        yield Found("", "", document, typed)  # an object of some kind, to be reported
