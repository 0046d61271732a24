"""The runbooks as HTML, so that the exporter serves them with no Markdown library of its own."""

import re

from markdown_it import MarkdownIt

from tools.setup import ROOT

_COMMAND = "(?:kubectl|convergence-exporter) [^<]*"


def runbooks_html() -> str:
    html: str = MarkdownIt().render((ROOT / "docs/runbooks.md").read_text())
    html = html.replace("</h1>\n", f"</h1>\n{_index(html)}", 1)
    # Alerts link to the name in lower case, as GitHub has it, and a dashboard as it is spelled.
    html = re.sub(
        r"<h3>(\w+)</h3>",
        lambda found: f'<h3 id="{found[1].lower()}"><span id="{found[1]}">{found[1]}</span></h3>',
        html,
    )
    html = re.sub(f"<code>({_COMMAND})</code>[.,;]?", lambda found: _copyable(found[1]), html)
    html = re.sub(
        r'<pre><code class="language-sh">([^<]*)</code></pre>',
        lambda found: "\n".join(map(_copyable, found[1].splitlines())),
        html,
    )
    heading = "{# Made by `make generate` from docs/runbooks.md. #}"
    return f"{heading}\n{{% raw %}}\n{html}{{% endraw %}}\n"


def _copyable(command: str) -> str:
    button = (
        f'<button type="button" data-copy aria-label="Copy the command: {command}">Copy</button>'
    )
    return f'<span class="command"><code>{command}</code> {button}</span>'


def _index(html: str) -> str:
    lines = []
    for title, body in re.findall(r"<h2>(.*?)</h2>(.*?)(?=<h2>|\Z)", html, re.DOTALL):
        links = (f'<a href="#{n.lower()}">{n}</a>' for n in re.findall(r"<h3>(\w+)</h3>", body))
        lines.append(f"<p><strong>{title}</strong><br>{' '.join(links)}</p>\n")
    return f'<nav aria-label="Alerts">\n{"".join(lines)}</nav>\n'
