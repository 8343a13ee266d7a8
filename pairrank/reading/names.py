"""Columns of names: items, contests and clusters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pairrank.arrays import Ints
from pairrank.reading.columns import Column, fold, quoted, rewrite

WHOLE = r"^\d+(\.0)?$"
FORMULA_ERRORS = ("#n/a", "#ref!", "#name?", "#value!", "#div/0!", "#num!", "#null!")


def read_names(*columns: Column, exact: bool) -> tuple[pd.Index, list[Ints]]:
    """The sorted names in `columns`, and each row's position among them.

    Integers stay integers. Unless `exact`, names that look like two spellings of one are refused.
    """
    for column in columns:
        column.forbid(column.empty, "but every row needs a name there; add it or delete the row")
    integers = all(pa.types.is_integer(column.values.type) for column in columns)
    same_type = integers and len({column.values.type for column in columns}) == 1
    parts = [
        c.values if same_type else c.values.cast(pa.int64()) if integers else c.text
        for c in columns
    ]
    # A column with a gap is often saved as floats, so that the item 7 becomes 7.0.
    if not (integers or exact) and all(
        pc.all(pc.match_substring_regex(p, WHOLE)).as_py() for p in parts
    ):
        parts = [pc.replace_substring(part, ".0", "") for part in parts]
    coded = pa.concat_arrays(parts).dictionary_encode()
    order = pc.array_sort_indices(coded.dictionary)
    names = coded.dictionary.take(order)
    position = np.empty(len(names), np.int32)
    position[order.to_numpy()] = np.arange(len(names))
    lookups = np.split(position[coded.indices.to_numpy()], np.cumsum([len(p) for p in parts[:-1]]))
    codes = [column.spread(lookup) for column, lookup in zip(columns, lookups, strict=True)]
    if integers:
        return pd.Index(names.to_numpy()), codes
    if not exact:
        for column in columns if pc.starts_with(names, "#").true_count else ():
            column.forbid(
                column.among(*FORMULA_ERRORS), "a spreadsheet's error; put the name there"
            )
        _refuse_lookalikes(names, columns, codes)
    return pd.Index(names.to_pandas()), codes


def namesakes(names: Sequence[Column], ids: Sequence[Column]) -> list[str]:
    """The names that stand beside more than one identifier."""
    pairs = []
    for name, identifier in zip(names, ids, strict=True):
        count = len(identifier.values)
        keys = np.unique(name.codes.astype(np.int64) * count + identifier.codes)
        text = pc.replace_substring_regex(identifier.text, r"\.0$", "")
        pairs.append(
            pa.table({"name": name.text.take(keys // count), "id": text.take(keys % count)})
        )
    known = pa.concat_tables(pairs).to_pandas().query("id != ''").drop_duplicates()
    return sorted(known["name"][known["name"].duplicated()].unique())


def folded(names: pa.Array) -> pa.Array:
    """`fold` of each name."""
    return rewrite(pc.ascii_lower(names), r"[^ -~]|\.$", fold)


def _refuse_lookalikes(names: pa.Array, columns: tuple[Column, ...], codes: list[Ints]) -> None:
    groups = folded(names).dictionary_encode()
    if len(groups.dictionary) == len(names):
        return
    group = groups.indices.to_numpy()
    twins = np.flatnonzero(group == np.bincount(group).argmax())
    uses = np.bincount(np.concatenate(codes))
    rare, *_, usual = twins[np.argsort(uses[twins], kind="stable")]
    for column, own in zip(columns, codes, strict=True):
        if (own == rare).any():
            column.refuse(
                (own == rare).argmax(),
                f"but other rows have {quoted(names[usual].as_py())}; spell it one way, "
                "or keep the two apart with --exact-names",
            )
