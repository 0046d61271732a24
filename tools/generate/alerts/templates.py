"""The pieces of Go template that descriptions share. In a query, `%s` stands for the object."""

# Where labels are not honoured, as on OpenShift, an object's namespace is `exported_namespace`.
OBJECT = "cluster, kind, namespace, exported_namespace, name"
ENFORCED_NAMESPACE = "convergence:enforced_namespace"

NAMESPACE = "{{ or $labels.exported_namespace $labels.namespace }}"
OBJECT_NAME = f"{{{{ $labels.kind }}}} {NAMESPACE}/{{{{ $labels.name }}}}"
CLUSTER_SCOPED_NAME = "{{ $labels.kind }} {{ $labels.name }}"
# On OpenShift a cluster-scoped object gets the exporter's namespace, which is not its own.
ANY_OBJECT_NAME = (
    "{{ $labels.kind }} {{ if $labels.exported_namespace }}{{ $labels.exported_namespace }}/"
    "{{ else if $labels.namespace }}"
    f'{{{{ range query (printf "{ENFORCED_NAMESPACE}{{namespace=%q}}" $labels.namespace) }}}}'
    "{{ else }}{{ $labels.namespace }}/{{ end }}{{ end }}{{ $labels.name }}"
)
PERCENT = "{{ $value | humanizePercentage }}"
SYSTEM_NAME = (
    '{{ if eq $labels.system "custom" }}The exporter{{ else }}{{ $labels.system }}{{ end }}'
)


def of_system(preposition: str = "of") -> str:
    """Nothing for `custom`, which is no name that a reader knows."""
    return '{{ if ne $labels.system "custom" }} ' + preposition + " {{ $labels.system }}{{ end }}"


def matchers(*labels: str) -> str:
    """Define `$it`, the matchers that select the series with the alert's own labels."""
    pattern = ",".join(f"{label}=%q" for label in labels)
    # In older releases of vmalert a missing label is nil, which %q cannot print.
    values = " ".join(f'(or $labels.{label} "")' for label in labels)
    return f'{{{{ $it := printf "{pattern}" {values} -}}}}'


def about_object(*parts: str) -> str:
    return "\n".join((matchers(*OBJECT.split(", ")), *parts))


def each(query: str, text: str, *, otherwise: str = "", sort_by: str = "") -> str:
    """The text once for each result of the query, joined to what precedes it with no space."""
    arguments = " $it" * query.count("%s")
    order = f' | sortByLabel "{sort_by}"' if sort_by else ""
    fallback = "{{ else }}" + otherwise if otherwise else ""
    return (
        f'{{{{- range query (printf "{query}"{arguments}){order} }}}}{text}{fallback}{{{{ end }}}}'
    )


def value(aggregation: str, family: str, text: str, *, otherwise: str = "", only: str = "") -> str:
    """The text, with the object's value of a family in place of `#`."""
    query = f"{aggregation}(convergence_{family}{{%s{only and ','}{only}}})"
    return each(query, text.replace("#", "{{ .Value }}"), otherwise=otherwise)


FOLDED = each(
    "sum(max by (state) (convergence_dependants{%s}))", " It is the cause of {{ .Value }} more."
)
REASON = each("group by (reason) (convergence_state{%s})", " ({{ .Labels.reason }})")
REASON_IN_WORDS = each(
    "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))",
    '{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}',
)
