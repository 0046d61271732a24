"""Turns a template into HTML. Whatever a template prints is escaped."""

from functools import cache
from typing import TYPE_CHECKING, Any

from exporter.model import State
from exporter.model.shapes import rfc3339
from exporter.model.version import __version__
from exporter.util.text import duration, printable
from exporter.web.object_page import object_url

if TYPE_CHECKING:
    from jinja2 import Environment

# Each state has a sign of its own, so that nothing rests on colour.
_SIGNS = {
    State.FAILED: "✖",
    State.DEGRADED: "▲",
    State.UNKNOWN: "?",
    State.PROGRESSING: "►",
    State.CONVERGED: "✔",
}


def render(template: str, **given: Any) -> bytes:
    return _environment().get_template(template).render(given).encode(errors="replace")


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\t", "    ").splitlines()))


@cache
def _environment() -> "Environment":
    import jinja2  # late, since most exporters never show a page

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        printable=printable,
        lines=_lines,
        duration=duration,
        rfc3339=rfc3339,
        url=object_url,
    )
    environment.globals.update(version=__version__, signs=_SIGNS)
    return environment
