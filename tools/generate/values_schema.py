"""The chart's values.schema.json. It refuses a mistake, and takes what `--set` gives."""

from exporter.cli.logs import LEVELS
from exporter.demo.objects import Json
from exporter.systems import skippable


def _typed(*types: str, **more: object) -> Json:
    # Helm itself takes a null for a value that is left out.
    return {"type": [*types, "null"], **more}


def _only(**properties: Json) -> Json:
    return _typed("object", properties=properties, additionalProperties=False)


def _list(items: Json) -> Json:
    return _typed("array", items=items)


def _word(*words: str) -> Json:
    """In any letter case, as the flags take them."""
    spelled = ("".join(f"[{c}{c.upper()}]" for c in word) for word in words)
    return {"type": "string", "pattern": f"^({'|'.join(spelled)})$"}


_TEXT, _MAP = _typed("string"), _typed("object")
# `--set` makes a number of a tag or a name that is all digits, and the templates quote it.
_NAME = _typed("string", "number")
_LABELS = _typed("object", additionalProperties=_typed("string", "number", "boolean"))
_STRINGS = _typed("object", additionalProperties=_TEXT)
# `--set-string` gives text. The text "false" would count as true, so it is refused.
_SWITCH: Json = {"enum": [True, False, "true", "", 0, 1, None]}
_COUNT = _typed("integer", "string", minimum=0, pattern="^[0-9]+$")
_NAMESPACE = _typed("string", "integer", pattern="^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$")
_DURATION = _typed("string", "integer", pattern="^(0|([0-9]+(ms|[ywdhms]))+)?$", maximum=0)
_URL = _typed("string", pattern="^(https?://.+)?$")
_KINDS = _list({"type": "string", "pattern": r"^(\*\.)?[a-z0-9][-.a-z0-9]*$"})


def values_schema() -> Json:
    operator = _only(controllerNamespaces=_list(_NAMESPACE), controllerSelector=_TEXT)
    alert = _only(enabled=_SWITCH, labels=_LABELS, annotations=_STRINGS, **{"for": _DURATION})
    schema = _only(
        image=_only(
            registry=_TEXT,
            repository=_TEXT,
            tag=_NAME,
            digest=_typed("string", pattern="^(sha256:[0-9a-f]{64})?$"),
            pullPolicy={"enum": ["Always", "IfNotPresent", "Never", "", None]},
        ),
        imagePullSecrets=_list(_MAP),
        fullnameOverride=_TEXT,
        commonLabels=_LABELS,
        replicaCount=_COUNT,
        podDisruptionBudget=_only(
            enabled=_SWITCH, maxUnavailable=_COUNT | {"pattern": "^[0-9]+%?$"}
        ),
        systems=_list(_TEXT),
        namespaces=_list(_NAMESPACE),
        skip=_list({"enum": skippable()}),
        excludeKinds=_list(_TEXT),
        kinds=_KINDS,
        clusterScopedKinds=_KINDS,
        rules=_typed("array", "string", items=_MAP),
        gatekeeper=_only(
            namespace=_NAMESPACE,
            podSelector=_TEXT,
            webhookSelector=_TEXT,
            auditOnly=_SWITCH,
            probe=_NAMESPACE,
            controllerSelector=_TEXT,
        ),
        admission=_only(paramKinds=_KINDS),
        seldon=operator,
        kudo=operator,
        kanister=_only(controllerSelector=_TEXT, ignoreOptions=_list(_TEXT)),
        objectLabels=_list(_NAME),
        log=_only(level=_word(*LEVELS), format=_word("text", "json")),
        extraArgs=_list(_NAME),
        env=_list(_MAP),
        externalUrl=_URL,
        resources=_only(requests=_MAP, limits=_MAP, claims=_list(_MAP)),
        webConfig=_only(existingSecret=_NAME, tls=_SWITCH, clientCertificates=_SWITCH),
        rbac=_only(create=_SWITCH, extraRules=_list(_MAP)),
        serviceAccount=_only(create=_SWITCH, name=_TEXT, annotations=_STRINGS),
        service=_only(port=_COUNT | {"minimum": 1, "maximum": 65535}, annotations=_STRINGS),
        networkPolicy=_only(enabled=_SWITCH, egress=_list(_MAP), **{"from": _list(_MAP)}),
        prometheusRelease=_TEXT,
        serviceMonitor=_only(
            enabled=_SWITCH, labels=_LABELS, interval=_DURATION, sampleLimit=_COUNT, endpoint=_MAP
        ),
        prometheusRule=_only(
            enabled=_SWITCH,
            labels=_LABELS,
            alertLabels=_LABELS,
            alertAnnotations=_STRINGS,
            runbookBaseUrl=_TEXT,
            alerts=_typed("object", additionalProperties=alert),
        ),
        dashboards=_only(
            enabled=_SWITCH,
            namespace=_NAMESPACE,
            labels=_LABELS,
            annotations=_STRINGS,
            grafanaUrl=_URL,
        ),
        podLabels=_STRINGS,
        podAnnotations=_STRINGS,
        priorityClassName=_TEXT,
        nodeSelector=_STRINGS,
        tolerations=_list(_MAP),
        affinity=_MAP,
        topologySpreadConstraints=_list(_MAP),
        podSecurityContext=_MAP,
        securityContext=_MAP,
        # A parent chart passes these two to its dependencies.
        **{"global": _MAP, "enabled": _SWITCH},
    )
    # Such keys hold YAML anchors.
    return schema | {"patternProperties": {"^(x-|_|\\.)": {}}}
