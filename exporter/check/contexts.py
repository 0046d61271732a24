"""Judges several clusters side by side, and makes one assessment of theirs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import msgspec

from exporter.check.assessment import NO_ANSWER, Assessment
from exporter.check.errors import CheckError
from exporter.cluster.auth.errors import CredentialsError
from exporter.cluster.errors import ClusterError
from exporter.model import Problem
from exporter.store import Answer, JudgedObject
from exporter.util.secrecy import without_url_secrets
from exporter.util.threads import start_daemon


def in_context(assessment: Assessment, context: str, *, is_one_of_many: bool) -> Assessment:
    answer, prefix = assessment.answer, f"{context}: " if is_one_of_many else ""
    problems = [
        msgspec.structs.replace(each, context=context, detail=prefix + each.detail)
        for each in answer.problems
    ]
    rows = [row._replace(context=context) for row in answer.rows]
    warnings = [prefix + each for each in answer.warnings]
    return replace(
        assessment,
        answer=replace(answer, rows=rows, problems=problems, warnings=warnings),
        named=frozenset((context, *each[1:]) for each in assessment.named),
        gave_up=[prefix + each for each in assessment.gave_up],
        contexts=[context],
    )


def judge_each(contexts: Sequence[str], judge: Callable[[str], Assessment]) -> Assessment:
    """One that gives no answer is a problem. If none gives any, this raises CheckError."""
    results: dict[str, Assessment | Exception] = {}

    def work(context: str) -> None:
        try:
            results[context] = judge(context)
        except Exception as error:
            results[context] = error

    for thread in [start_daemon(each, partial(work, each)) for each in contexts]:
        thread.join()
    answered, problems = [], []
    for context in contexts:
        if isinstance(result := results[context], Assessment):
            answered.append(result)
        else:
            is_expected = isinstance(result, CheckError | ClusterError | CredentialsError)
            cause = str(result) if is_expected else f"the exporter failed: {result!r}"
            detail = f"{context}: {without_url_secrets(cause)}"
            problems.append(Problem(NO_ANSWER, detail, subject=context, context=context))
    if not answered:
        raise CheckError("; ".join(each.detail for each in problems))
    answers = [each.answer for each in answered]
    answer = Answer(
        sorted((row for each in answers for row in each.rows), key=JudgedObject.worst_first),
        [warning for each in answers for warning in each.warnings],
        [*problems, *(problem for each in answers for problem in each.problems)],
        not_covered=sorted({kind for each in answers for kind in each.not_covered}),
    )
    return Assessment(
        answered[0].store,
        answer,
        frozenset(name for each in answered for name in each.named),
        [cause for each in answered for cause in each.gave_up],
        contexts=contexts,
    )
