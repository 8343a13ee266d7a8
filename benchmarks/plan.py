"""What is measured on what."""

from collections import defaultdict
from functools import partial

from . import contestants, dated, features, measure

FAMILIES = ["random", "hubs", "grid", "ladder", "chain", "barbell"]
MILLION = 10**6

FROM_ROWS = {
    "pairrank": contestants.pairrank_rows,
    "evalica": contestants.evalica_rows,
    "choix": contestants.choix_rows,
    "choix, tallied": contestants.choix_tallied,
    "arena-rank": contestants.arena_rank_rows,
}
FROM_COUNTS = {
    "pairrank": contestants.pairrank_counts,
    "scikit-learn": contestants.scikit_learn_counts,
}
# A peer is stopped once it has taken this many times as long as pairrank.
PATIENCE = {"rows": 30, "file": 30, "counts": 6}


def named_feature(work, name):
    return measure.feature(work, features.FEATURES[name][0])


def dated_task(work, name):
    return measure.feature(work, dated.TASKS[name])


def plan():
    """For each workload `(family, items, strengths)`, its `(suite, task, measurement)`s."""
    jobs = defaultdict(list)

    def race(case, suite, field, **options):
        for name, contestant in field.items():
            entry = partial(contestant, **options)
            jobs[case].append((suite, name, partial(measure.race, contestant=entry)))

    def feature(case, suite, name):
        jobs[case].append((suite, name, partial(named_feature, name=name)))

    league = "league", 20, "narrow"
    race(league, "file", {k: v for k, v in FROM_ROWS.items() if k != "choix"}, from_file=True)
    for case in league, ("arena", 129, "real"):
        race(case, "rows", FROM_ROWS)
        race(case, "counts", FROM_COUNTS)

    for family in FAMILIES:
        for n in 1000, 10_000, 100_000, MILLION:
            for strengths in ("narrow", "wide") if n <= 10_000 else ("narrow",):
                case = family, n, strengths
                if family != "chain" and (n == 1000 or (n, strengths) == (10_000, "narrow")):
                    race(case, "rows", FROM_ROWS)
                if n < MILLION:
                    race(case, "counts", FROM_COUNTS)
                    feature(case, "scale", "scores, auto")
                if strengths == "narrow":
                    jobs[case].append(("scale", "scores, mle", measure.growth))
        jobs[family, 100_000, "narrow"].append(("scale", "table", measure.whole_table))
    feature(("random", 100_000, "narrow"), "scale", "pairrank rank")
    largest = "random", MILLION, "narrow"
    feature(largest, "scale", "scores, wls")
    feature(largest, "scale", "scores, auto")
    jobs[largest].append(("scale", "table", measure.whole_table))

    for name, (_, large) in features.FEATURES.items():
        feature(league, "features", name)
        feature(("players", large, "wide"), "features", name)

    for name in dated.TASKS:
        jobs["tennis", 0, "real"].append(("dated", name, partial(dated_task, name=name)))
    for n in 1300, 13_000, 130_000:
        jobs["drifting", n, "wide"].append(("dated", "scores", partial(dated_task, name="scores")))
    return jobs
