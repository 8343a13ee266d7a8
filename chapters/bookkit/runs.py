"""Execute chapters with papermill, and keep each run until something that it used changes."""

import hashlib
import os
import re
import sys
import sysconfig
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import jupytext
import nbformat
import papermill
from joblib import cpu_count
from traitlets.config import Config

ROOT = Path(__file__).parents[2]
CORES = cpu_count()
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
ENCRYPTED = Config(KernelManager={"transport_encryption": "auto"})  # or else each kernel warns
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"
)
INPUTS = [
    "pairrank/**/*.py",
    "pairrank/report/templates/*",
    "chapters/bookkit/*.py",
    "chapters/bookkit/*.toml",
    "benchmarks/**/*.csv",
]
SUMMARIES = {"scorecard", "build"}  # these read the other chapters' runs


class ChapterError(Exception):
    """A chapter stopped. The message names its file, line and cell."""


def read_chapter(path):
    """A chapter as a notebook, each cell knowing the line of the file on which it starts."""
    notebook = jupytext.read(path, fmt="py:percent")
    lines = path.read_text(encoding="utf-8").splitlines()
    starts = [number for number, line in enumerate(lines, 1) if re.match(r"# %%( |$)", line)]
    if len(starts) != len(notebook.cells):
        raise ChapterError(f"{path}: every cell must start with a line '# %%'")
    for cell, start in zip(notebook.cells, starts, strict=True):
        cell.metadata["line"] = start
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    return notebook


def code_cells(notebook):
    """The code cells that the author wrote, without those that papermill adds."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and "line" in cell.metadata]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def finished(folder=None):
    """The runs by chapter: those of the build in progress, or else of the last `make book`."""
    folder = Path(folder or os.environ.get("BOOK_RUNS", ROOT / "_build" / "runs"))
    paths = sorted(folder.glob("*.ipynb"))
    return {path.stem: nbformat.read(path, 4) for path in paths if path.stem not in SUMMARIES}


def run_all(chapters, folder, seed=None):
    """Bring `folder` up to date with a run of each chapter, one at a time on each core."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*.ipynb"):
        if path.stem not in {chapter.stem for chapter in chapters}:
            path.unlink()
    packages = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    inputs = _digest(packages, [path.read_bytes() for p in INPUTS for path in sorted(ROOT.glob(p))])
    _run_stale([path for path in chapters if path.stem not in SUMMARIES], folder, seed, inputs)
    inputs = _digest(inputs, seed, [done.metadata.run for done in finished(folder).values()])
    _run_stale([path for path in chapters if path.stem in SUMMARIES], folder, seed, inputs)


def _run_stale(chapters, folder, seed, inputs):
    jobs = []
    for chapter in chapters:
        notebook = read_chapter(chapter)
        parameters = {"seed": seed} if seed is not None and default_seed(notebook) else {}
        key = [_digest(parameters, [cell.source for cell in code_cells(notebook)]), inputs]
        target = folder / f"{chapter.stem}.ipynb"
        last = nbformat.read(target, 4).metadata.run if target.exists() else {}
        if last and os.environ.get("BOOK_PROSE"):
            last["key"][1] = inputs
        if last.get("key") != key or last["missing"]:
            jobs.append((last.get("seconds", 0), (chapter, target, parameters, key)))
    jobs.sort(key=lambda job: -job[0])  # slowest first, so that no core is left waiting

    pool = ProcessPoolExecutor(CORES)
    try:
        futures = [pool.submit(run, *arguments) for _, arguments in jobs]
        for done, future in enumerate(as_completed(futures), 1):
            print(f"[{done}/{len(jobs)}] {future.result()}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def default_seed(notebook):
    """The value, as text, that the parameters cell gives to `seed`, if it has one."""
    cells = [cell for cell in code_cells(notebook) if "parameters" in cell.metadata.get("tags", [])]
    found = cells and re.search(r"^seed = (\w+)", cells[0].source, re.MULTILINE)
    return found[1] if found else None


def run(chapter, target, parameters, key=None):
    """Execute one chapter into the notebook `target`, and say how it went."""
    print(f"      {chapter.stem} started\n", end="", flush=True)
    started = time.perf_counter()
    # The kernel inherits these from the worker.
    os.environ.update(ONE_THREAD, BOOK_RUNS=str(target.parent))
    os.environ["JUPYTER_PATH"] = f"{sys.prefix}/share/jupyter"
    draft = target.with_name(f"{chapter.stem}.draft")
    notebook, missing = read_chapter(chapter), None
    nbformat.write(notebook, draft)
    try:
        with warnings.catch_warnings(action="ignore"):  # papermill expects the suffix .ipynb
            notebook = papermill.execute_notebook(
                notebook,
                draft,
                parameters,
                cwd=chapter.parent,
                progress_bar=False,
                config=ENCRYPTED,
                shutdown_kernel="immediate",  # or else it may log an interrupt as it goes
            )
    except Exception as error:
        notebook = nbformat.read(draft, 4)
        missing = _missing_data(chapter, notebook, error)
    seconds = time.perf_counter() - started
    seed = parameters.get("seed", default_seed(notebook))
    notebook.metadata.run = {"key": key, "seconds": seconds, "seed": seed, "missing": missing}
    nbformat.write(notebook, draft)
    draft.replace(target)
    if missing:
        return f"{chapter.stem} was not run. {missing}"
    return f"{chapter.stem} ran in {seconds:.0f} s"


def _missing_data(chapter, notebook, error):
    """Say which data file is missing, or that torch is. Any other failure is raised."""
    name = None if os.environ.get("CI") == "true" else getattr(error, "ename", None)
    if name == "MissingData":
        return error.evalue
    if name == "ModuleNotFoundError" and "torch" in error.evalue:
        return "It trains the paper's networks, which need torch, and that is not installed."
    traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(getattr(error, "traceback", [])))
    cause = f"{error.ename}: {error.evalue}" if traceback else repr(error)
    started = [c for c in code_cells(notebook) if c.metadata.get("papermill", {}).get("start_time")]
    where = f":{started[-1].metadata.line}: code cell {len(started)}" if started else ""
    raise ChapterError(f"{traceback}\n\n{chapter}{where} failed: {cause}")


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()
