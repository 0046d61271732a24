"""Each narrow rule about Rego, on the ways in which people write it and on look-alikes."""

import msgspec
import pytest

from exporter.model.decoding import decode_object
from exporter.systems.gatekeeper.policy_shapes import Template
from exporter.systems.gatekeeper.rego_findings import Findings, read_findings

IS_DELETE = 'input.review.operation == "DELETE"'


def findings(rego, *libs, code=()):
    target = {"rego": f"package p\n{rego}", "libs": libs, "code": code}
    item = msgspec.json.encode({"spec": {"targets": [target]}})
    return read_findings(decode_object(msgspec.Raw(item), Template))


def violation(*statements):
    return 'violation[{"msg": msg}] {\n' + "\n".join(statements) + '\nmsg := "no"\n}\n'


@pytest.mark.parametrize(
    ("rego", "needs_delete"),
    [
        (violation('"DELETE" = input.review["operation"]'), True),
        (violation("op := input.review.operation", '{"DELETE"}[op]'), True),
        ("op := input.review.operation\n" + violation('op == "DELETE"'), True),
        (f'violation contains {{"msg": "no"}} if {IS_DELETE}', True),
        (f'violation contains {{"msg": "no"}} if {{ true; {IS_DELETE} }}', True),
        (
            f'gone(x) {{ {IS_DELETE} }}\ngone(x) {{ input.review.operation == "" }}\n'
            + violation("gone(1)"),
            True,
        ),
        (f"default gone = false\ngone {{ {IS_DELETE} }}\n" + violation("gone"), True),
        (f"default gone = true\ngone {{ {IS_DELETE} }}\n" + violation("gone"), False),
        (f"gone {{ {IS_DELETE} }} else = true\n" + violation("gone"), False),
        (violation(IS_DELETE) + violation("true"), False),
        (f'violation[{{"msg": "no"}}] {{ {IS_DELETE} }} {{ true }}', False),
        (violation(f"not {IS_DELETE}"), False),
        (violation(f"x := [1 | {IS_DELETE}]"), False),
        (violation('{"DELETE", "CREATE"}[input.review.operation]'), False),
        (violation('input.review.object.spec.operation == "DELETE"'), False),
        (violation('input.review.operation == ""'), False),
        (violation(f"# {IS_DELETE}"), False),
        (violation(f"x := `\n{IS_DELETE}\n`"), False),
        ("loop { loop }\n" + violation("loop"), False),
    ],
)
def test_whether_it_fires_only_on_delete(rego, needs_delete):
    assert findings(rego).needs_delete == needs_delete


@pytest.mark.parametrize(
    ("rego", "is_plain"),
    [
        (violation("input.request.object", "input.parameters.x"), True),
        (violation("input.request.object", "lib.check(input)"), False),
        (violation("input.parameters.x", "# input.request"), False),
        (violation('x := "input.request"'), False),
    ],
)
def test_whether_it_is_for_plain_opa(rego, is_plain):
    assert findings(rego).is_for_plain_opa == is_plain


def test_cel_stands_in_for_the_rego():
    cel = [{"source": {"validations": [{"expression": "false"}]}}]
    assert findings(violation(IS_DELETE.replace("review", "request"))).is_for_plain_opa
    assert findings(violation("input.request"), code=cel) == Findings()
    assert findings(violation(IS_DELETE), code=cel) == Findings()


def test_data_is_followed_through_libraries_by_name():
    library = (
        'package lib.x\nhosts := data.inventory.namespace[_][_]["Ingress"]\n'
        "nodes := data.inventory.cluster.v1.Node\nall { hosts[_] }"
    )
    found = findings("import data.lib.x\n" + violation("x.all") + violation("true"), library)
    assert found == Findings(reads_data=True, partly_needs_data=True, kinds=("Ingress",))


@pytest.mark.parametrize("broken", ["{", ")", '"', "`", "default", "[}", "{" * 100_000, "1 { }"])
def test_of_what_it_cannot_read_it_says_nothing(broken):
    assert findings(f"{violation(IS_DELETE, 'data.inventory')}\n{broken}") == Findings()
