"""Join a chapter's present prose to the outputs of its run, as a notebook and as a page."""

import copy
import re

import nbformat
from myst_nb.core.variables import format_plain_text
from nbformat.v4 import new_markdown_cell

from .outputs import GLUE_PREFIX
from .runs import code_cells, outputs, read_chapter

HOW_TO_RUN = "*To run this chapter, open it in the JupyterLab that `make lab` starts in pairrank.*"


def notebook(chapter, run):
    """The chapter with its outputs. Editing prose alone therefore needs no new run."""
    result = read_chapter(chapter)
    if run.metadata.run.missing:
        result.cells = [_not_run(result, run.metadata.run.missing)]
        return result
    result.metadata.language_info = run.metadata.language_info
    for cell, ran in zip(code_cells(result), code_cells(run), strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = re.sub(r"(?m)^seed = \w+", f"seed = {run.metadata.run.seed}", cell.source)
    return result


def page(notebook):
    """The notebook as MyST-NB should set it: figures numbered, and their code folded away."""
    result = copy.deepcopy(notebook)
    result.metadata.source_map = [cell.metadata.line - 1 for cell in result.cells]
    for cell in code_cells(result):
        tags = cell.metadata.setdefault("tags", [])
        if "solution" in tags:
            tags.append("hide-cell")
            prompts = {"code_prompt_show": "Show solution", "code_prompt_hide": "Hide solution"}
            cell.metadata.mystnb = nbformat.from_dict(prompts)
        for output in cell.outputs:
            metadata = output.get("metadata", {})
            if "scrapbook" in metadata and GLUE_PREFIX + "text/plain" in output.data:
                output.data.pop("text/plain", None)
            if "figure" in metadata:
                output.data = {GLUE_PREFIX + "image/png": output.data["image/png"]}
                metadata["scrapbook"] = {"name": metadata["figure"], "mime_prefix": GLUE_PREFIX}
            if "myst" in metadata:
                output.data["text/markdown"] = metadata["myst"]
                if not {"hide-input", "hide-cell", "remove-input"} & set(tags):
                    tags.append("hide-input")
    return result


def download(notebook):
    """The notebook as a reader takes it away, with its glued values written into the prose."""
    glued = {
        output.metadata.scrapbook.name: output.data[GLUE_PREFIX + "text/plain"]
        for output in outputs(notebook)
        if GLUE_PREFIX + "text/plain" in output.get("data", {})
    }

    def paste(role):
        name, _, spec = role[1].partition(":")
        return format_plain_text(glued[name], spec) if name in glued else role[0]

    result = copy.deepcopy(notebook)
    for cell in result.cells:
        del cell.metadata["line"]
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\{glue:text\}`(.+?)`", paste, cell.source)
    result.cells.insert(0, new_markdown_cell(HOW_TO_RUN))
    return result


def _not_run(notebook, reason):
    """A page that says what is missing. It keeps the chapter's labels, so links still work."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    labels = re.findall(r"(?m)^\([\w-]+\)=$", prose)
    title = re.search(r"(?m)^# .*", prose)[0]
    notice = f"```{{admonition}} This chapter was not run\n:class: warning\n\n{reason}\n```"
    return new_markdown_cell("\n".join([*labels, title, "", notice]), metadata={"line": 1})
