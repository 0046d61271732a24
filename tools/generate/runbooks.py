"""The runbooks as HTML, so that the exporter serves them with no Markdown library of its own."""

import re

from markdown_it import MarkdownIt

from tools.setup import ROOT


def runbooks_html() -> str:
    html: str = MarkdownIt().render((ROOT / "docs/runbooks.md").read_text())
    # Alerts link to the name in lower case, as GitHub has it, and a dashboard as it is spelled.
    html = re.sub(
        r"<h3>(\w+)</h3>",
        lambda found: f'<h3 id="{found[1].lower()}"><span id="{found[1]}">{found[1]}</span></h3>',
        html,
    )
    heading = "{# Made by `make generate` from docs/runbooks.md. #}"
    return f"{heading}\n{{% raw %}}\n{html}{{% endraw %}}\n"
