"""The commands for people who write rules."""

import click

from exporter.check.targets import parse_targets
from exporter.cli.flags import GroupedCommand, flag, shared_flags
from exporter.live import Config
from exporter.model import Settings
from exporter.model.settings import EXPLAINS_RULES
from exporter.systems.custom import RULES, catalog
from exporter.util.text import counted, printable


@click.group()
def rules() -> None:
    """Try rules on saved objects, and see why one decided."""


@rules.command()
@click.argument("files", nargs=-1, type=click.Path(readable=False))
@flag("--rules", type=click.Path(readable=False), multiple=True, help=RULES.help)
def test(files: tuple[str, ...], rules: tuple[str, ...]) -> int:
    """Judge saved objects, and compare each with its field `expect`.

    With no FILES, runs the catalog's own cases. Exits 0 if all hold, 1 if any does not, and 2 for
    a bad rule or file.

    \b
    Example:
      convergence-exporter rules test --rules rules.yaml cases.yaml
    """
    from exporter.check.expectations import judge_cases  # late, so that `serve` starts without it

    if "-" in files:
        raise click.UsageError("the cases must be in a file, and not on standard input")
    config, held, total = Config(settings=Settings({RULES: rules})), 0, 0
    for file in files or map(str, catalog.case_files()):
        for each in judge_cases(config, file)[0]:
            held, total = held + each.holds, total + 1
            if not each.holds:
                line = f"{file}: {each.subject}: expected {each.expected}, but got {each.found}"
                click.echo(printable(line + f": {each.detail}" * bool(each.detail)))
    click.echo(f"{held} of {counted(total, 'case')} as expected")
    return int(held < total)


@rules.command(cls=GroupedCommand)
@click.argument("name", metavar="KIND/NAME")
@flag(
    "--file",
    "-f",
    type=click.Path(readable=False),
    multiple=True,
    help="Read a saved file, folder, archive or - and no cluster; repeatable.",
)
@shared_flags(default_log_level="error")
def explain(config: Config, name: str, file: tuple[str, ...]) -> int:
    """Show which row of its rule decided an object, and the values that the rule saw.

    \b
    Examples:
      convergence-exporter rules explain -n shop Certificate/web
      convergence-exporter rules explain --rules rules.yaml -f cases.yaml Database/orders
    """
    from exporter.check.errors import CheckError
    from exporter.check.run import Request, run_check
    from exporter.cli.printing import print_explanations

    try:
        targets = parse_targets((name,))
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    assessment = run_check(config.adding(EXPLAINS_RULES, True), Request(targets, files=file))
    if not assessment.answer.rows:
        raise CheckError(assessment.first_blocker)
    print_explanations(assessment)
    return 0
