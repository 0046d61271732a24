"""Prints figures as the tables of docs/performance.md have them."""

from collections.abc import Sequence

MEMORY = "Peak resident memory, MiB"
SCRAPE = "CPU for a scrape, ms"
EVENT = "CPU for an event, ms"
START = "CPU from start to a complete scrape, s"
SERIES = "Series"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_ratios(
    rows: Sequence[str],
    columns: Sequence[Sequence[float]],
    headings: tuple[str, str] = ("Ours", "Peer"),
    title: str = "",
) -> None:
    """One column, as when there is no peer, is printed as a list."""
    if len(columns) == 1:
        for row, value in zip(rows, columns[0], strict=True):
            print(f"{row}: {_number(value)}")
        return
    print(f"| {title} | {headings[0]} | {headings[1]} | Ratio |\n|---|---|---|---|")
    for row, value, other in zip(rows, *columns, strict=True):
        print(f"| {row} | {_number(value)} | {_number(other)} | {value / other:.2f} |")
