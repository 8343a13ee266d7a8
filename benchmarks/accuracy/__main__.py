"""Score each method, and write real.csv and truths.csv. It takes about a quarter of an hour."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import pairrank as pr
from pairrank.experiments import metrics

from . import real, truths

PARTS = ("development", "aside")
METHODS = {
    "auto": {},
    "smoothed": {"method": "smoothed"},
    "prior": {"method": "smoothed", "prior": "learn"},
    "firth": {"method": "firth"},
    "wls": {"method": "wls"},
}
SPLITS, TRIALS, GAPS = 5, 100, 20
MOST_FIRTH_ITEMS = 450  # Beyond, it takes minutes.
SURE = 0.9


def fits(data):
    """A fit by each method that takes these data. All get the side effect if the default does."""
    home = "home" in pr.fit(data).effects
    for name, options in METHODS.items():
        if name != "firth" or (
            isinstance(data, pr.Comparisons) and len(data.items) <= MOST_FIRTH_ITEMS
        ):
            yield name, pr.fit(data, **options, home=home)


def predict(label, frame, seed):
    """A row for each share and method, pooled over the splits."""
    rng, games = np.random.default_rng(seed), []
    for _ in range(SPLITS):
        for share, data, test in real.splits(frame, rng):
            for method, ranking in fits(data):
                chance, won = real.predictions(ranking, test)
                games.append(
                    pd.DataFrame({"share": share, "method": method, "p": chance, "y": won})
                )
    rows = []
    for (share, method), own in pd.concat(games).groupby(["share", "method"], sort=False):
        favourite, came = np.maximum(own.p, 1 - own.p), np.where(own.p > 0.5, own.y, 1 - own.y)
        sure = favourite > SURE
        rows.append(
            label
            | {"share": share, "method": method, "games": len(own)}
            | {"loss": metrics.log_loss(own.p, own.y, 1 - own.y), "sure": sure.sum()}
            | {"said": favourite[sure].sum(), "came": came[sure].sum()}
        )
    return rows


def recover(label, draw, seed):
    """A row for each method: its mean squared error, and how often its intervals cover."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(TRIALS):
        scores, data = draw(rng)
        pairs = rng.integers(len(scores), size=(2, GAPS))
        for method, ranking in fits(data):
            table, groups = ranking.table().sort_values("item"), ranking.groups.to_numpy()
            truth = pd.Series(scores).groupby(groups).transform(lambda own: own - own.mean())
            true_rank = truth.groupby(groups).rank(ascending=False).to_numpy(copy=True)
            # A rank interval counts the places among the items that are not provisional.
            settled = ~table.provisional.to_numpy()
            true_rank[settled] = truth[settled].groupby(groups[settled]).rank(ascending=False)
            in_rank = (table.rank_lower <= true_rank) & (true_rank <= table.rank_upper)
            a, b = pairs[:, (pairs[0] != pairs[1]) & (groups[pairs[0]] == groups[pairs[1]])]
            gap, error = ranking.difference(a, b)
            miss = ranking.strengths - truth.to_numpy()
            rows.append(
                {
                    "method": method,
                    "error": np.mean(miss**2),
                    "margin": ranking.margins.mean(),
                    "scores": np.mean(np.abs(miss) <= ranking.margins),
                    "gaps": np.mean(np.abs(gap - scores[a] + scores[b]) <= 1.96 * error),
                    "ranks": in_rank[settled].mean(),
                }
            )
    means = pd.DataFrame(rows).groupby("method", sort=False).mean().reset_index()
    return [label | {"trials": TRIALS} | row for row in means.to_dict("records")]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--part", choices=PARTS, help="run this part alone")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent, help="for the files")
    options = parser.parse_args()
    jobs = {"real": [], "truths": []}
    for number, part in enumerate(PARTS):
        if options.part in (None, part):
            for seed, (source, season, frame) in enumerate(real.tables(part)):
                label = {"part": part, "source": source, "season": season}
                jobs["real"].append(delayed(predict)(label, frame, (number, seed)))
            for seed, (label, draw) in enumerate(truths.settings(part)):
                jobs["truths"].append(
                    delayed(recover)({"part": part} | label, draw, (number, seed))
                )
    for name, own in jobs.items():
        rows = [row for rows in Parallel(-1)(own) for row in rows]
        pd.DataFrame(rows).to_csv(options.folder / f"{name}.csv", index=False, float_format="%.6g")


if __name__ == "__main__":
    main()
