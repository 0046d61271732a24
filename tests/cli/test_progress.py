"""What a wait writes into a CI log."""

from exporter.check.run import Request, run_check
from exporter.check.targets import Target
from exporter.cli.progress import Progress
from exporter.demo import objects as make
from exporter.live import Config


def test_a_line_for_each_change_and_a_reminder_twice_a_minute(saved, capsys):
    now = [0]
    progress = Progress(has_contexts=False, clock=lambda: now[0])

    def written(seconds, available):
        file = saved(
            [
                make.model("ml/well", 1, 1),
                make.model("ml/a", available, 2, "ModelProgressing" * (available < 2)),
            ]
        )
        now[0] = seconds
        progress(120 - seconds, run_check(Config(), Request([Target("models")], files=[str(file)])))
        return capsys.readouterr().err.splitlines()

    (first,) = written(0, 0)
    assert first.startswith("Model/a in ml is progressing (Loading): 0 of 2")
    assert written(29, 0) == []
    assert written(30, 0) == ["1 min left, still waiting for Model/a in ml"]
    assert ["1 of 2" in line for line in written(31, 1)] == [True]
    assert written(90, 2) == ["Model/a in ml is converged"]
