"""`rules test`: judges saved objects, each of which says what it expects."""

from collections.abc import Iterator
from typing import NamedTuple

from exporter.check.assessment import Assessment
from exporter.check.errors import CheckError
from exporter.check.run import Request, run_check
from exporter.dumps.documents import Found, objects_in
from exporter.dumps.errors import DumpError
from exporter.dumps.sources import UNREADABLE, explain, named_file
from exporter.live import Config
from exporter.model import State, qualified
from exporter.model.settings import KINDS
from exporter.store import JudgedObject
from exporter.util.text import object_path

_NO_VERDICT = "no verdict"


class Expectation(NamedTuple):
    subject: str
    # Both are spelled `STATE REASON [superseded] [under KIND/NAME]`.
    expected: str
    found: str
    detail: str

    @property
    def holds(self) -> bool:
        """One that gives only a state asks about nothing else."""
        return self.expected in (self.found, self.found.split()[0])


def judge_cases(config: Config, file: str) -> tuple[list[Expectation], Assessment]:
    """Raises CheckError or DumpError for a file that cannot be used."""
    member = named_file(file)
    try:
        with member.open() as opened:
            cases = [each for each in objects_in(opened, required=True) if "expect" in each.body]
    except UNREADABLE as error:
        raise DumpError(explain(member.source, error)) from None
    if not cases:
        raise CheckError(f"{file}: no object has the field `expect`, so nothing is tested")
    kinds = dict.fromkeys(qualified(each.kind, each.group) for each in cases)
    assessment = run_check(config.adding(KINDS, (*kinds,)), Request(files=[file]))
    rows = {(r.group, r.api_kind, r.namespace, r.name): r for r in assessment.answer.rows}
    return list(_expectations(file, cases, rows)), assessment


def _expectations(
    file: str, cases: list[Found], rows: dict[tuple[str, str, str, str], JudgedObject]
) -> Iterator[Expectation]:
    for case in cases:
        metadata = case.body.get("metadata")
        fields = metadata if isinstance(metadata, dict) else {}
        namespace, name = (str(fields.get(each) or "") for each in ("namespace", "name"))
        subject = f"{case.kind} {object_path(namespace, name)}"
        expected = " ".join(str(case.body["expect"]).split())
        if expected != _NO_VERDICT and expected.partition(" ")[0] not in tuple(State):
            raise CheckError(f"{file}: {subject}: `expect` must begin with {', '.join(State)}")
        row = rows.get((case.group, case.kind, namespace, name))
        found = _spelled(row) if row else _NO_VERDICT
        yield Expectation(subject, expected, found, row.verdict.detail if row else "")


def _spelled(row: JudgedObject) -> str:
    cause = f" under {row.cause.kind.partition('.')[0]}/{row.cause.name}" if row.cause else ""
    return f"{row.verdict.state} {row.verdict.reason}{' superseded' * row.superseded}{cause}"
