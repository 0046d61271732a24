"""Bad input gives one line that names the cause, and exit 2."""

import json
import os
import resource
import socket
from functools import partial

import pytest

from exporter.model import limits
from tests.cli.in_process import invoke
from tests.support import scenario
from tools.rig.exporter import run
from tools.rig.process import free_port

SECRET = "s3cr3t-t0ken"
GOOD = scenario("seldon/all-serving").file.read_text()
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
DEEP = '{"apiVersion": "kudo.dev/v1", "kind": "Instance", "spec": %s}' % ("[" * 300 + "]" * 300)


def assert_refused(result, *words):
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert all(str(word) in line for word in words), line
    assert SECRET not in line


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (400 * limits.MIB,) * 2)


def config(user=None, cluster=None, **more):
    return json.dumps(
        {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "k", "user": "u"}}],
            "clusters": [{"name": "k", "cluster": cluster or {"server": "https://127.0.0.1:1"}}],
            "users": [{"name": "u", "user": user or {"token": SECRET}}],
            **more,
        }
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve --nope", "--nope"),
        ("serve --system argo", "'argo' is not one of gatekeeper"),
        ("serve --watch.timeout soon", "'soon' is not a duration"),
        ("serve --watch.timeout 0", "'0' is not a duration"),
        ("serve --discovery.interval nan", "--discovery.interval"),
        ("serve --web.listen-address 10074", "is not an address"),
        ("serve --web.listen-address :70000", "is not an address"),
        ("serve --namespace Bad/Name", "is not a namespace"),
        ("serve --gatekeeper.pod-selector a=(", "is not a label selector"),
        ("serve --object-label a.b --object-label a_b", "both give label_a_b"),
        ("serve --web.config.file /nonexistent/web.yaml", "No such file"),
        ("serve", "/nonexistent/kubeconfig: there is no such file"),
        ("check a/b/c", "is not KIND or KIND/NAME"),
        ("check Model/a -l team=a", "so it takes no name"),
        ("check -o prometheus --problems", "prints a whole scrape"),
        ("check -f - -m -", "only once"),
        ("check -m /nonexistent/policies", "/nonexistent/policies: No such file"),
        ("serve --skip nodes", "--skip 'nodes' is none of clusteroperators, contain"),
        ("serve --kind a/b", "is not a kind such as"),
        ("serve --kind secrets", "Secrets are refused"),
        ("check Secret/password", "Secrets are refused"),
        ("serve --rules /nonexistent/rules.yaml", "/nonexistent/rules.yaml: No such file"),
        ("check -f - --wait 1m", "--wait needs a cluster"),
        ("check -f /nonexistent/dump.json", "/nonexistent/dump.json: No such file"),
        ("nonsense", "No such command"),
    ],
)
def test_bad_flag(arguments, cause):
    assert_refused(invoke(*arguments.split()), cause)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (f"users: [{{token: {SECRET}", "not valid YAML at line 1"),
        ("just text", "does not have the form"),
        (config(**{"current-context": ""}), "no current-context"),
        (config(**{"current-context": "other"}), "no context named 'other'"),
        (config(users=[]), "no user named 'u'"),
        (config(cluster={"insecure-skip-tls-verify": True}), "no http or https server"),
        (config({"tokenFile": "/nonexistent/token"}), "/nonexistent/token"),
        (config({"tokenFile": "/dev/null"}), "empty token"),
        (config({"token": SECRET, "client-certificate": "/nonexistent/c"}), "/nonexistent/c"),
        (config({"token": SECRET, "as": "someone"}), "impersonation"),
    ],
    ids=range(11),
)
def test_bad_kubeconfig(saved, content, cause):
    file = saved(content, "kubeconfig")
    assert_refused(invoke("serve", "--kubeconfig", file), file, cause)


def test_no_cluster(saved):
    file = saved(config(cluster={"server": f"https://me:{SECRET}@127.0.0.1:{free_port()}"}))
    assert_refused(run("check", "--kubeconfig", file), "cannot reach", "Connection refused")
    assert_refused(run("check", "--kubeconfig", file, "--wait=1s"), "no answer in 1s", "refused")


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_port_in_use(saved, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        variables = {"CONVERGENCE_WEB_LISTEN_ADDRESS": address, "KUBECONFIG": str(saved(config()))}
        assert_refused(run(command, env=variables), address, "in use")


BAD_FILES = {
    "empty": ("", "it is empty"),
    "only a mark": (b"\xef\xbb\xbf\r\n", "it is empty"),
    "cut JSON": (GOOD[:2000], "cut off"),
    "cut second JSON": (GOOD + GOOD[:777], "cut off"),
    "cut YAML": ("apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Pod\n", "cut off"),
    "cut UTF-16": (GOOD.encode("utf-16")[:2001], "cut off"),
    "one page": ('{"kind": "List", "metadata": {"continue": "x"}, "items": []}', "one page"),
    "joined YAML": ("apiVersion: v1\nkind: A\napiVersion: v1\nkind: B\n", "put --- between"),
    "table": ("NAME   READY   AGE\niris   True    3d\n", "save it with kubectl get -o json"),
    "prose": ("No resources found\n", "no Kubernetes object"),
    "binary": (bytes(range(128, 256)), "not UTF-8"),
    "gzip": (b"\x1f\x8b\x08\x00", "not UTF-8 text"),
    "empty list": ([], "nothing to judge"),
    "aliases": (BOMB, f"limit of {limits.YAML_ALIAS_VALUES:,} values"),
    "alias of itself": ("a: &a [*a]", "alias *a"),
    "deep object": (DEEP, f"limit of {limits.NESTING} levels"),
    "deep JSON": ("[" * 200_000, f"limit of {limits.NESTING} levels"),
    "deep YAML": ("a: " + "[" * 200_000, f"limit of {limits.NESTING} levels"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(saved, name):
    content, cause = BAD_FILES[name]
    file = saved(content)
    is_bomb = name in ("aliases", "alias of itself") or name.startswith("deep")
    check = partial(run, preexec_fn=capped) if is_bomb else invoke
    assert_refused(check("check", "-f", file), file, cause)


def test_a_file_past_the_size_limit_is_refused_unread(saved):
    file = saved("{")
    with file.open("ab") as sparse:
        sparse.truncate(limits.DUMP_BYTES + 1)
    assert_refused(run("check", "-f", file, preexec_fn=capped), file, "limit of 512 MiB")
    with file.open("rb") as stdin:
        assert_refused(run("check", "-f", "-", stdin=stdin, preexec_fn=capped), "limit of 512 MiB")


def test_closed_streams_give_no_traceback(saved):
    file = saved(GOOD)
    result = run("check", "-f", file, preexec_fn=lambda: os.close(1))
    assert_refused(result, "standard output is closed")
    result = run("check", "-f", file, preexec_fn=lambda: (os.close(0), os.close(2)))
    assert "converged" in result.stdout


def test_an_uncaught_error_is_no_answer(saved, monkeypatch):
    def fail(*_):
        raise KeyError(f"https://me:{SECRET}@example.com")

    monkeypatch.setattr("exporter.check.run.load", fail)
    assert_refused(invoke("check", "-f", saved(GOOD)), "the exporter failed: KeyError")


def test_a_broken_install_is_no_answer(tmp_path):
    (tmp_path / "click.py").write_text("raise ImportError('half installed')")
    assert_refused(run("check", env={"PYTHONPATH": str(tmp_path)}), "half installed")
