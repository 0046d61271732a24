"""Each way to install gives a command that works outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from exporter.model.version import __version__
from tools.setup import ROOT, programs

pytestmark = pytest.mark.programs

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
STEPS = [line.split(" ", 1) for line in DOCKERFILE.splitlines() if line and line[0] != "#"]


def call(*command, **details):
    return subprocess.run(command, check=True, capture_output=True, text=True, **details).stdout


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """No engine runs here, so the build stage's COPY and RUN steps are done in a folder."""
    root = tmp_path_factory.mktemp("image")
    (root / "src").mkdir()
    let_in = re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for word, rest in STEPS:
        if word == "COPY" and "--from" not in rest:
            *sources, target = rest.split()
            assert set(sources) <= set(let_in)
            for source in sources:
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, root / "src" / target)
        elif word == "RUN":
            script = rest.replace("/opt/", f"{root}/opt/").replace(
                "python ", f"{sys.executable} ", 1
            )
            call("sh", "-c", script, cwd=root / "src")
    return root


def assert_works(image, start, monkeypatch):
    monkeypatch.chdir(image)
    command = image / "opt/exporter/bin" / json.loads(dict(STEPS)["ENTRYPOINT"])[0]
    assert call(command, "--version") == f"convergence-exporter {__version__}\n"
    assert "Examples:" in call(command, "check", "--help")
    demo = start("demo", command=[command])
    assert "must-have-owner" in demo.get("/").text
    assert all(demo.get(path).ok for path in ("/page.css", "/page.js", "/icon.svg", "/runbooks"))
    assert demo.scrape().select("state", kind="Issuer.cert-manager.io")
    demo.popen.terminate()
    assert demo.popen.wait(2) == 0


def reinstall(image, source):
    pip = image / "opt/exporter/bin/pip"
    call(pip, "uninstall", "--yes", "convergence-exporter")
    call(pip, "install", source)


def test_the_dockerfiles_steps(image, start, monkeypatch):
    bases = [rest.split()[0] for word, rest in STEPS if word == "FROM"]
    assert bases == [bases[0]] * 2
    assert re.search(r"@sha256:[0-9a-f]{64}$", bases[0])
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", dict(STEPS)["USER"])
    before = {path: path.stat().st_mtime_ns for path in image.rglob("*")}
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", re.search(r"BYTECODE=(\w+)", DOCKERFILE)[1])
    monkeypatch.setenv("HOME", str(image))
    monkeypatch.setenv("TMPDIR", str(image))
    assert_works(image, start, monkeypatch)
    rules = ("--rules", ROOT / "tests/tables/rules.yaml")
    well = ROOT / "tests/scenarios/seldon/all-serving/cluster.json"
    assert "converged" in call(image / "opt/exporter/bin/kubectl-convergence", "-f", well, *rules)
    assert {path: path.stat().st_mtime_ns for path in image.rglob("*")} == before


def test_a_wheel(image, start, monkeypatch, tmp_path):
    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    reinstall(image, next(tmp_path.glob("*.whl")))
    assert_works(image, start, monkeypatch)


def test_pip_install_from_git(image, start, monkeypatch, tmp_path):
    repository = shutil.copytree(image / "src", tmp_path / "repository")
    shutil.copy(ROOT / ".gitignore", repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], ["commit", "--message=test", "--no-gpg-sign"]):
        call(*git, *arguments)
    reinstall(image, f"git+file://{repository}")
    assert_works(image, start, monkeypatch)


def test_on_ubuntu_the_browser_is_not_taken_from_apt(monkeypatch, tmp_path):
    chrome = tmp_path / "google-chrome"
    chrome.write_text('#!/bin/sh\necho "Chrome $1"\n')
    chrome.chmod(0o755)
    unpacked = []
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: {"ID": "ubuntu"})
    monkeypatch.setattr(programs, "TOOLS", tmp_path)
    monkeypatch.setattr(programs, "search_path", lambda: str(tmp_path / "bin"))
    monkeypatch.setattr(programs, "DEBIAN", {name: name for name in ("chromium", "prometheus")})
    monkeypatch.setattr(programs.debian, "unpack", lambda names, _: unpacked.extend(names))
    programs.install_from_apt()
    assert unpacked == ["prometheus"]
    assert subprocess.check_output([programs.program("chromium"), "--x"]) == b"Chrome --x\n"


def test_the_release_workflow_accepts_this_version_and_no_other(tmp_path):
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yaml").read_text())["jobs"]
    (step,) = (each for each in jobs["publish"]["steps"] if "the tag" in each.get("name", ""))

    def accepts(tag):
        given = {"PATH": os.defpath, "GITHUB_REF_NAME": tag, "GITHUB_ENV": str(tmp_path / "env")}
        return not subprocess.run(["bash", "-ec", step["run"]], cwd=ROOT, env=given).returncode

    assert accepts(f"v{__version__}")
    assert not accepts("v0.0.1")
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
