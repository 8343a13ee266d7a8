"""Predict each sport's test games by each method, and write losses.csv. It takes half an hour."""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

import pairrank as pr
from pairrank.analysis.scoring import BY_MARGIN

from . import rivals, sports


def losses(sport, part, with_kickscore):
    """The table of a back-test, with a row more for each rival."""
    frame, days = sports.walk(sport, part)
    data = pr.read(frame)
    test = pr.backtest(data, folds=days)
    games = test.games
    undated = pr.backtest(replace(data, margin=None), folds=days, drift="none")
    others = {"auto without dates": undated.games["auto"]}
    others["Elo with hindsight"] = rivals.best_elo(data, games)
    if with_kickscore:
        others["kickscore"] = rivals.Kickscore.tuned(data, games.row.min()).chances(games)
    if "published" in frame:
        others["FiveThirtyEight"] = frame.published.to_numpy()[games.row]
    test = replace(test, games=games.assign(**others), methods=(*test.methods, *others))
    table = test.table()
    if BY_MARGIN in test.methods:
        from_margins = replace(test, methods=(BY_MARGIN, *test.methods)).table()[1:]
        table["se_from_margins"] = from_margins.se.to_numpy()
    about = {"first": games.date.min(), "last": games.date.max(), "fits": games.fold.nunique()}
    return table.assign(sport=sport, part=part, games=len(games), **about)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.forward", description=__doc__)
    parser.add_argument("--part", choices=("development", "test"), default="test")
    parser.add_argument("--sport", choices=sports.PLANS, action="append", help="default: all")
    parser.add_argument("--no-kickscore", action="store_true", help="leave out the slowest rival")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent, help="for the file")
    options, tables = parser.parse_args(), []
    for sport in options.sport or sports.PLANS:
        tables.append(losses(sport, options.part, not options.no_kickscore))
        print(sport, tables[-1].iloc[:, :5].round(4), sep="\n", flush=True)
    pd.concat(tables).to_csv(options.folder / "losses.csv", index=False, float_format="%.6g")


if __name__ == "__main__":
    main()
