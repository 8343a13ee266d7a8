"""Run one chapter and render it alone: `python -m bookkit.preview NAME [SEED]`."""

import argparse
import os
import subprocess
import sys

import yaml

from .runs import ROOT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a chapter, such as season")
    parser.add_argument("seed", nargs="?", default="")
    parser.add_argument("--prose", action="store_true", help="overlook changes to the library")
    arguments = parser.parse_args()
    name = arguments.name
    if not any((ROOT / "chapters" / name).with_suffix(s).exists() for s in (".py", ".md")):
        parser.error(f"there is no chapters/{name}.py")

    folder = ROOT / "_build" / "preview" / name
    folder.mkdir(parents=True, exist_ok=True)
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    # The other chapters are absent, so links to them lead nowhere.
    config["sphinx"]["config"]["suppress_warnings"] = ["ref", "myst.xref_missing", "myst.domains"]
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    contents = [{"file": f"chapters/{page}"} for page in dict.fromkeys([name, "bibliography"])]
    toc = {"format": "jb-book", "root": contents[0]["file"], "chapters": contents[1:]}
    (folder / "toc.yml").write_text(yaml.safe_dump(toc))

    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    options = ["--config", folder / "config.yml", "--toc", folder / "toc.yml"]
    options += ["--path-output", folder, "--all", "-q", "-W", "--keep-going"]
    environment = os.environ | {"BOOK_SEED": arguments.seed, "BOOK_PROSE": "1" * arguments.prose}
    status = subprocess.call([*command, ROOT, *options], env=environment)
    if status == 0:
        print(folder / "_build" / "html" / "chapters" / f"{name}.html")
    return status


if __name__ == "__main__":
    sys.exit(main())
