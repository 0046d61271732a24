"""The pieces of Go template that descriptions share. In a query, `%s` stands for the object."""

from exporter.model.families import OBJECT_LABELS

_LABELS = ("cluster", *OBJECT_LABELS)

OBJECT_NAME = "{{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}"
PERCENT = "{{ $value | humanizePercentage }}"


def matchers(*labels: str) -> str:
    """Define `$it`, the matchers that select the series with the alert's own labels."""
    pattern = ",".join(f"{label}=%q" for label in labels)
    values = " ".join(f"$labels.{label}" for label in labels)
    return f'{{{{ $it := printf "{pattern}" {values} -}}}}'


def about_object(*parts: str) -> str:
    return "\n".join((matchers(*_LABELS), *parts))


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


REASON = each("group by (reason) (convergence_state{%s})", " ({{ .Labels.reason }})")
