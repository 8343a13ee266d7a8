"""Files that the book needs and does not ship, each fixed by commit and checksum."""

import os
import tomllib
import warnings
from pathlib import Path
from urllib.parse import quote

with warnings.catch_warnings(action="ignore"):  # its progress bar asks Jupyter for widgets
    import pooch

HOST = "https://raw.githubusercontent.com"
RETRIES = 2
FILES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class MissingData(Exception):
    """A file is not at hand and cannot be downloaded. The message is Markdown."""


def url(name):
    source = FILES[name]
    return f"{HOST}/{source['repository']}/{source['commit']}/{quote(source['path'])}"


def fetch(name):
    """The path of a file: under PAIRRANK_DATA if it is there, or else downloaded once."""
    source = FILES[name]
    folder = os.environ.get("PAIRRANK_DATA")
    if folder and (supplied := Path(folder, name)).exists():
        if pooch.file_hash(supplied) != source["sha256"]:
            raise ValueError(f"{supplied} is not the book's {name}: its checksum differs")
        return supplied

    pooch.get_logger().setLevel("WARNING")
    # Pooch tries again after a failed request, and after a file that arrived damaged.
    store = pooch.create(
        pooch.os_cache("pairrank") / source["commit"],
        base_url="",
        registry={name: source["sha256"]},
        urls={name: url(name)},
        retry_if_failed=RETRIES,
    )
    try:
        return Path(store.fetch(name, downloader=pooch.HTTPDownloader(timeout=10)))
    except (OSError, ValueError) as error:
        fault = (
            "could not be downloaded"
            if isinstance(error, OSError)
            else "came with the wrong checksum"
        )
        raise MissingData(
            f"The file `{name}` {fault}. Build again with a network connection, "
            f"or save [this file]({url(name)}) as `FOLDER/{name}` and run "
            "`PAIRRANK_DATA=FOLDER make book`."
        ) from error
