"""`make report`: run the chapter "Your own data" on a file, and write it as one page."""

import shlex
import sys
import tempfile
from html import escape
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt

from pairrank import cli, errors
from pairrank.report.output import printable

from . import runs

PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }}
body {{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }}
img {{ max-width: 100%; }}
div {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-size: 0.9rem; }}
th, td {{ padding: 0.2rem 0.6rem; text-align: right; }}
tbody tr:nth-child(odd) {{ background: #8882; }}
</style></head>
<body><h1>{title}</h1>
{body}
</body></html>
"""


def write(path, options, target):
    """Rank the file at `path` with the options of `pairrank rank`, and write the page."""
    path = Path(path).expanduser().absolute()
    if cli.parser().parse_args(["rank", str(path), *options]).format != "table":
        raise SystemExit("pairrank: a report is a web page; for --format, use pairrank rank")
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "your_data.ipynb")
        parameters = {"path": str(path), "options": shlex.join(options)}
        try:
            runs.run(runs.ROOT / "chapters" / "your_data.py", run, parameters)
        except runs.ChapterError as failure:
            cause = failure.__context__
            if getattr(cause, "ename", "") in vars(errors):
                raise SystemExit(printable(f"pairrank: {cause.evalue}")) from None
            raise
        cells = nbformat.read(run, 4).cells
    body = "\n".join(_html(cell) for cell in cells if "book-only" not in cell.metadata.tags)
    target.parent.mkdir(parents=True, exist_ok=True)
    title = escape(printable(f"Ranking of {path.name}"))
    target.write_text(PAGE.format(title=title, body=body), encoding="utf-8", errors="replace")


def _html(cell):
    if cell.cell_type == "markdown":
        return MarkdownIt().render(cell.source)
    return "\n".join(_output(output) for output in cell.outputs if "data" in output)


def _output(output):
    data = output.data
    if "image/png" in data:
        size = f'width="{output.metadata["image/png"]["width"]}" alt="{escape(data["text/plain"])}"'
        return f'<img src="data:image/png;base64,{data["image/png"]}" {size}>'
    if "text/html" in data:
        return f"<div>{data['text/html']}</div>"
    return MarkdownIt().render(data.get("text/markdown", ""))


if __name__ == "__main__":
    page = runs.ROOT / "_build" / "report.html"
    write(sys.argv[1], sys.argv[2:], page)
    print(page)
