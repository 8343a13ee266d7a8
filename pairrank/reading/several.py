"""Several files as one set of results, such as ten seasons of a sport."""

import os
from collections import Counter
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

from pairrank.data.comparisons import Comparisons
from pairrank.data.orders import Orders
from pairrank.errors import InputError
from pairrank.reading.columns import fold, quoted
from pairrank.reading.reader import Reader


def is_several(source: Any) -> bool:
    """Whether this is a list of sources, and not of rows."""
    is_list = isinstance(source, list | tuple) and len(source) > 0
    return is_list and not any(isinstance(part, list | tuple | dict) for part in source)


def read_several(sources: Any, reader: Reader) -> Comparisons | Orders:
    """Each is read by itself, so their layouts may differ. Its name heads any refusal."""
    if len(sources) == 1:
        return reader.read(sources[0])
    paths = [
        os.path.realpath(os.path.expanduser(s)) for s in sources if isinstance(s, str | os.PathLike)
    ]
    for path, uses in Counter(paths).most_common(1):
        if uses > 1:
            raise InputError(f"{path} is given twice, so its games would count twice")
    parts: dict[str, Any] = {}
    for number, source in enumerate(sources, 1):
        name = str(source) if isinstance(source, str | os.PathLike) else f"source {number}"
        try:
            parts[name] = reader.read(source)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    _require_alike(parts, reader.exact_names)
    data = list(parts.values())
    if len({part.items.dtype.kind in "iu" for part in data}) > 1:
        data = [replace(part, items=part.items.astype(str)) for part in data]
    source = " ".join(f"{name}: {part.source}" for name, part in parts.items())
    return replace(reduce(add, data), source=source)


def _require_alike(parts: dict[str, Any], exact_names: bool) -> None:
    first, one = next(iter(parts.items()))
    spelt: dict[str, tuple[str, str]] = {}
    for name, part in parts.items():
        if type(part) is not type(one):
            raise InputError(
                f"of {first} and {name}, one holds pairs and the other finishing orders"
            )
        if (part.date is None) != (one.date is None):
            way_out = "add them, or give --drift none (date=False) for an all-time ranking"
            raise InputError(f"only one of {first} and {name} has dates; {way_out}")
        for item in () if exact_names else map(str, part.items):
            other, where = spelt.setdefault(fold(item), (item, name))
            if other != item:
                raise InputError(
                    f"{name} has {quoted(item)}, but {where} has {quoted(other)}; spell it one "
                    "way, or keep the two apart with --exact-names"
                )
