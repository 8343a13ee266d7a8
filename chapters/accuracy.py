# %% [markdown]
# # Testing the default
#
# An estimator that is tuned on simulations can be perfect on them, and worse than a coin on a real
# season. So we test {doc}`the default <default>` in three ways: on real games that it has not seen,
# on simulated tournaments of many kinds, and against the talk's WLS.
#
# The first two tests are a benchmark that takes too long for a build. `make accuracy` runs it, and
# this chapter is computed from the files that it **recorded**, in `benchmarks/accuracy`. The
# benchmark has two parts. We chose the default's form and its constants on the *development* part.
# The other part has other data sets, seasons, sizes and spreads, and was *kept aside* from that
# choice. The recorded figures below are from the part kept aside. Both parts have the same kinds of
# schedule, so neither can vouch for a kind that we did not think of.

# %% tags=["parameters"]
seed = 0
trials = 80
map_trials = 30

# %% tags=["hide-input"]
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm, Normalize

import bookkit as bk
import pairrank as pr
from pairrank.circuit.graph import Graph
from pairrank.experiments import gallery, metrics, simulate

folder = Path(bk.__file__).parents[2] / "benchmarks" / "accuracy"
real, truths = (
    pd.read_csv(folder / name).query("part == 'aside'") for name in ("real.csv", "truths.csv")
)
SHOWN = {"smoothed": "Smoothed MLE", "prior": "Gaussian prior", "auto": "The default"}

# %% [markdown]
# (accuracy-real)=
# ## Real games
#
# Real data have no true scores, so we fit a random share of the games and predict the rest, as far
# as the fitted games connect their players. The measure is log loss, as in {doc}`season`, with a
# draw as half of each outcome. A coin gets $\log 2 = 0.693$, and lower is better. The shares are a
# fifth, a half and four fifths, each drawn five times. We call one season at one share a *case*.
#
# The data are hiring among computer science departments and fights among mice and among monkeys,
# as collected by {cite:t}`jerdee2024`; five seasons each of men's tennis (from Jeff Sackmann),
# international football (Mart Jürisoo), American football (FiveThirtyEight) and the Bundesliga;
# GPT-4's judgements of other models' answers (Dmitry Ustalov); and 5,000 votes from Chatbot Arena.
#
# The rivals are smoothed MLE, the Gaussian prior with its width learned at the mode, Firth's
# estimator and WLS. All get a home effect wherever the default fits one. The table gives each
# method's log loss less that of the best *rival* in the same case, in thousandths, averaged over
# the cases.

# %% tags=["hide-input"]
loss = real.pivot(index=["source", "season", "share"], columns="method", values="loss")
excess = loss.sub(loss.drop(columns="auto").min(axis=1), axis=0)
by_source = 1000 * excess.groupby("source").mean()
by_source.loc["All cases"] = 1000 * excess.mean()
columns = {"wls": "WLS"} | SHOWN
shown = by_source[list(columns)].rename(columns=columns).rename_axis(index="Data", columns=None)
bk.table(shown, dict.fromkeys(shown, "{:z.1f}"))

# %% tags=["remove-input"]
over_coin = 1000 * (loss.max() - np.log(2))
sure = real.query("method == 'auto'")[["sure", "said", "came"]].sum()
assert excess.mean().idxmin() == "auto" and over_coin["smoothed"] > 100
bk.glue(cases=len(loss), real_excess=1000 * excess["auto"].mean())
bk.glue(auto_coin=over_coin["auto"], smoothed_coin=over_coin["smoothed"])
by_data = real.query("method == 'auto'").groupby("source")[["sure", "said", "came"]].sum()
miscalibration = by_data.query("sure > 200").eval("100 * abs(said - came) / sure")
source, season, _ = loss["auto"].idxmax()
bk.glue(worst_case=f"{source} in {season}", miscalibration=miscalibration.max())
bk.glue(said=sure.said / sure.sure, came=sure.came / sure.sure)

# %% [markdown]
# Over the {glue:text}`cases` cases the default is at {glue:text}`real_excess:+.1f` thousandths
# from a rival that is chosen with hindsight in each, and no one rival comes as close. It is weakest
# on American football, where a fifth of a season is three games a club. Its highest loss is on
# {glue:text}`worst_case`, and is {glue:text}`auto_coin:+.1f` thousandths from a coin's. Smoothed
# MLE, which hardly shrinks, is up to {glue:text}`smoothed_coin:.0f` thousandths worse.
#
# The default's confident predictions are *calibrated*. Pool all the games to which it gave over
# 90%. It expected the favourite to win {glue:text}`said:.1%`, and the favourite won
# {glue:text}`came:.1%`. Within any one source that has over 200 such games, the two differ by at
# most {glue:text}`miscalibration:.1f` points.
#
# (accuracy-schedules)=
# ## Which prior is fooled by which schedule
#
# With simulated games we know the truth. There are four kinds of schedule.
#
# - **Random** ones draw the opponents by lot.
# - **Fixed** ones have a thin shape, such as a chain, with the strengths dealt out at random.
# - **Sorted** ones are drawn up from the true strengths. In *neighbours*, each item meets the three
#   next above it and the three next below.
# - **Reactive** ones choose each pair from the results so far. The last follows the library's own
#   advice, which {doc}`a later chapter <what_next>` derives.
#
# Each is played by six fields: 64 items with normal scores and 144 with skewed ones, whose standard
# deviations run from 0.25 to 3. We call a schedule and a field a *setting*. Its error ratio is a
# method's mean squared error over that of the best rival in that setting.
# {numref}`accuracy-fooled` shows the *worst* of the six fields for each schedule.

# %% tags=["hide-input"]
SETTING = ["kind", "schedule", "items", "spread"]
rivals = truths.query("method != 'auto'").groupby(SETTING)["error"].min().rename("best")
truths = truths.join(rivals, on=SETTING).eval("ratio = error / best")
worst = truths.groupby(["kind", "schedule", "method"], sort=False).agg(
    ratio=("ratio", "max"), scores=("scores", "min")
)


def draw_grid(ax, grid, labels, digits, **colours):
    """A heat map with a number in each cell."""
    numbers = {"annot": True, "fmt": digits, "annot_kws": {"size": 10, "color": "black"}}
    sns.heatmap(grid, alpha=0.55, cbar=False, ax=ax, yticklabels=labels, **numbers, **colours)
    ax.set(xlabel="", ylabel="")
    ax.grid(False)
    ax.tick_params(length=0, labelsize=10, labelrotation=0)


# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 7.6), sharey=True)
short = {"smoothed": "Smoothed\nMLE", "prior": "Gaussian\nprior", "auto": "The\ndefault"}
grids = {name: worst[name].unstack(sort=False)[list(short)].rename(columns=short) for name in worst}
kinds, names = (grids["ratio"].index.get_level_values(level) for level in (0, 1))
draw_grid(left, grids["ratio"], names, ".1f", cmap="Reds", norm=LogNorm(1, 30))
draw_grid(right, 100 * grids["scores"], names, ".0f", cmap="Reds_r", norm=Normalize(20, 95))
borders = np.flatnonzero(kinds[1:] != kinds[:-1]) + 1
for ax in left, right:
    ax.hlines(borders, 0, 3, color="black", linewidth=1)
for top, bottom in zip([0, *borders], [*borders, len(kinds)], strict=True):
    right.text(3.08, (top + bottom) / 2, kinds[top].title(), rotation=270, va="center")
left.set_title("Highest error ratio")
right.set_title("Lowest coverage (%)")
bk.figure(
    fig,
    "accuracy-fooled",
    caption=f"""Each method at its worst on each schedule: red is bad. Coverage is how often the 95%
    interval of a score holds the truth. Recorded, with {truths.trials.iloc[0]} trials a
    setting.""",
    alt="""Two grids of numbers, with a row for each schedule. Smoothed MLE's column is red on the
    fixed and the reactive schedules, and the Gaussian prior's on the sorted ones. The default's is
    pale.""",
)

# %% tags=["remove-input"]
ours = truths.query("method == 'auto'")
on_random = ours.query("kind == 'random'")["scores"]
by_kind = worst.groupby(["method", "kind"]).agg({"ratio": "max", "scores": "min"})
assert by_kind.scores["smoothed", "reactive"] < 0.6 and by_kind.scores["prior", "sorted"] < 0.3
assert by_kind.ratio["smoothed", "reactive"] > 30 and by_kind.ratio["prior", "sorted"] > 10
developed = pd.read_csv(folder / "truths.csv").query("part == 'development' and method == 'auto'")
assert developed.loc[developed.scores.idxmin(), "spread"] == 4
bk.glue(developed_lowest=100 * developed.scores.min())
width = ours.eval("margin / (1.96 * error**0.5)")
bk.glue(settings=len(ours), random_width=width[ours.kind == "random"].median(), widest=width.max())

# %% [markdown]
# The figure confirms {ref}`the argument of the last chapter <default-two-priors>`. Smoothed
# MLE has a large error on any thin schedule, along which noise adds up. On a fixed one its
# intervals say so, but on ladders and under matchmaking they fail too. The
# Gaussian prior fails where the schedule is sorted, and is sure of itself as it does. Learned at
# the mode, it also finds too little spread in Swiss tournaments and knockouts.
#
# Before building the default we set it the targets below. We print the misses too.

# %% tags=["hide-input"]
targets = [
    ("Real games: worst case over a coin, ‰", "≤ 5", over_coin["auto"], over_coin["auto"] <= 5),
    (
        "Real games: mean over the best rival, ‰",
        "≤ 2",
        1000 * excess["auto"].mean(),
        excess["auto"].mean() <= 0.002,
    ),
    ("Median error ratio", "≤ 1.2", ours.ratio.median(), ours.ratio.median() <= 1.2),
    ("Settings with a ratio over 2", "0", (ours.ratio > 2).sum(), ours.ratio.max() <= 2),
    ("Settings with a ratio over 4", "0", (ours.ratio > 4).sum(), ours.ratio.max() <= 4),
    *(
        (f"Lowest coverage of {what}, %", "≥ 90", 100 * ours[what].min(), ours[what].min() >= 0.9)
        for what in ("scores", "gaps", "ranks")
    ),
    (
        "Random schedules: lowest coverage, %",
        "≥ 93",
        100 * on_random.min(),
        on_random.min() >= 0.93,
    ),
    (
        "Random schedules: highest coverage, %",
        "≤ 98",
        100 * on_random.max(),
        on_random.max() <= 0.98,
    ),
]
targets = pd.DataFrame(targets, columns=["Measure", "Target", "Reached", "Verdict"])
targets["Verdict"] = targets["Verdict"].map({True: "met", False: "missed"})
bk.table(targets, {"Reached": "{:z.3g}"}, index=False)

# %% [markdown]
# There are {glue:text}`settings` settings in all. The high ratios are the price of the default's
# third step, which has to tell sorting from luck, and errs both ways.
#
# - **It can believe too little.** Small divisions with many games between them do not look fixed,
#   so their levels are only partly put back.
# - **It can believe too much.** A chain of close items in no order now and then has a steep slope
#   by chance, and one such trial dominates a mean. A higher bar would flatten sorted chains
#   instead. In a Swiss tournament of close players, it takes some of the luck for sorting.
#
# The intervals are least reliable where strengths are far apart and not normal. The development
# part has a field with a standard deviation of 4, and there they fall to
# {glue:text}`developed_lowest:.0f`%. More often they are too wide. On random schedules, a margin is
# typically {glue:text}`random_width:.2f` times what the actual errors would call for, and more
# where six games each cannot rule out a wider spread. On chains, ladders and knockouts it is up to
# {glue:text}`widest:.0f` times that. There the same results could have come from a very different
# field, and the intervals have to cover that one too.
#
# (accuracy-wls)=
# ## Against WLS
#
# The talk leaves open what to do with few games a pair {cite:p}`hendrickx2023`, where
# {ref}`WLS flattens the scores <few-flattened>`. We count that question as answered if the default
# meets this aim: with 100 items, 60 opponents each and a range $b = 20$, it has at most half of
# WLS's squared error at every $k$ up to 10, and its 95% intervals cover 93% to 97% of the time. The
# weights are log-uniform on $[1, b]$. This section is run in the build.


# %% tags=["hide-input"]
def assess(data, truth, **labels):
    """A row for each method: its squared error, WLS's, and its intervals' coverage."""
    fits = {method: pr.fit(data, method) for method in ("wls", "smoothed", "auto")}
    misses = {method: ranking.strengths - truth for method, ranking in fits.items()}
    for method, miss in misses.items():
        covered = 100 * np.mean(np.abs(miss) < fits[method].margins.to_numpy())
        errors = {"error": np.mean(miss**2), "wls": np.mean(misses["wls"] ** 2)}
        yield labels | errors | {"method": method, "covered": covered}


def dense_trial(rng):
    graph, truth = gallery.erdos_renyi(100, 60, rng), simulate.scores(100, 20, rng)
    for k in range(1, 11):
        yield from assess(simulate.comparisons(graph, truth, k, rng), truth, k=k)


dense = simulate.repeat(dense_trial, trials, (seed, 1)).query("method == 'auto'")
share = metrics.summarise(dense, "k", "error", over="wls")["value"]
cover = dense.groupby("k")["covered"].mean()
aim_met = share.max() <= 0.5 and cover.between(93, 97).all()

# %% tags=["remove-input"]
bk.glue(trials=trials, aim="met" if aim_met else "missed")
bk.glue(least_share=share.min(), most_share=share.max())
bk.glue(least_cover=cover.min(), most_cover=cover.max())

# %% [markdown]
# The aim is {glue:text}`aim`. Over {glue:text}`trials` trials the default has
# {glue:text}`least_share:.2f` to {glue:text}`most_share:.2f` of WLS's squared error, and covers
# {glue:text}`least_cover:.1f`% to {glue:text}`most_cover:.1f`%.
#
# (few-map)=
# ### The map
#
# One schedule is a narrow test, so {numref}`accuracy-map` repeats it for five values of $k$, three
# ranges and six schedules of 100 items. *Dense* and *sparse* are random graphs with 60 and 6
# opponents an item. *Grid* is 10 by 10, and *line* is a chain. *Leagues* are two random graphs of
# 50 items with 10 opponents each, joined by a single pair. In these five, strengths are dealt out
# at random. In *matched*, the items are sorted by strength, and each meets the three above and the
# three below.

# %% tags=["hide-input"]
GAMES, RANGES = [1, 2, 5, 20, 100], [2, 20, 400]


def graphs(rng):
    north, south = (gallery.erdos_renyi(50, 10, rng) for _ in range(2))
    every = gallery.complete(100)
    near = every.b - every.a <= 3
    return {
        "dense": gallery.erdos_renyi(100, 60, rng),
        "sparse": gallery.erdos_renyi(100, 6, rng),
        "grid": gallery.grid(10, 10),
        "leagues": Graph.from_edges(
            100, np.r_[north.a, south.a + 50, 0], np.r_[north.b, south.b + 50, 50]
        ),
        "line": gallery.line(100),
        "matched": Graph.from_edges(100, every.a[near], every.b[near]),
    }


def map_trial(rng):
    for name, graph in graphs(rng).items():
        for b in RANGES:
            truth = simulate.scores(100, b, rng)
            truth = np.sort(truth) if name == "matched" else truth
            for k in GAMES:
                data = simulate.comparisons(graph, truth, k, rng)
                yield from assess(data, truth, graph=name, b=b, k=k)


CELL = ["method", "graph", "b", "k"]
mapped = simulate.repeat(map_trial, map_trials, (seed, 4))
ratios = metrics.summarise(mapped, CELL, "error", over="wls")

# %%
fig, axes = plt.subplots(1, 2, figsize=(7.4, 6.6), sharey=True)
for ax, method in zip(axes, ("smoothed", "auto"), strict=True):
    cells = ratios.xs(method)
    labels = [f"{name}, $b$ = {b}" for name, b, _ in cells.index[:: len(GAMES)]]
    grid = pd.DataFrame(cells["value"].to_numpy().reshape(-1, len(GAMES)), columns=GAMES)
    draw_grid(ax, grid, labels, ".2f", cmap="RdBu_r", norm=LogNorm(1 / 8, 8))
    for number, cell in zip(ax.texts, cells.itertuples(), strict=True):
        if cell.lower > 1:
            number.set(weight="bold", bbox={"fill": False, "pad": 2})
    ax.hlines(range(len(RANGES), len(labels), len(RANGES)), 0, len(GAMES), color="white", lw=3)
    ax.set(title=SHOWN[method], xlabel="Games a pair, $k$")
bk.figure(
    fig,
    "accuracy-map",
    caption=f"""Squared error as a multiple of WLS's: blue is better than WLS, and red is worse. A
    cell is boxed if its whole 95% interval lies above 1. Each has {map_trials} trials.""",
    alt="""Two grids of numbers. Smoothed MLE's has a red column at one game a pair. The default's
    is mostly blue, except in some rows of the matched schedule.""",
)

# %% tags=["remove-input"]
smoothed, default = ratios.xs("smoothed")["value"], ratios.xs("auto")["value"]
typical = np.exp(np.log(default).mean())
lowest = mapped.groupby(CELL)["covered"].mean().groupby("method").min()
assert typical < 0.6 and smoothed.max() > 4 and default.idxmax()[0] == "matched"
assert lowest["wls"] < 40 and lowest["auto"] > 80
bk.glue(map_typical=typical, smoothed_worst=smoothed.max(), wls_lowest=lowest["wls"])
bk.glue(mixed_worst=default.drop("matched").max(), matched_worst=default.max())
bk.glue(auto_lowest=lowest["auto"])

# %% [markdown]
# Smoothed MLE is behind WLS wherever an item's own record says little beside the spread of the
# strengths, by a factor of up to {glue:text}`smoothed_worst:.1f`. The default's geometric mean over
# the map is {glue:text}`map_typical:.2f`. With strengths dealt at random its worst ratio is
# {glue:text}`mixed_worst:.2f`. On the matched schedule it is {glue:text}`matched_worst:.1f`, in the
# cells where the overall slope is only a few times its noise. The lowest coverage on the map is
# {glue:text}`auto_lowest:.0f`% for the default, and {glue:text}`wls_lowest:.0f`% for WLS.

# %% tags=["remove-input"]
bk.verdict(
    "Q2",
    "answered" if aim_met else "open",
    ours=f"""WLS flattens the scores. On the dense graph, a posterior mean under a learned prior has
    {share.min():.2f} to {share.max():.2f} of its error, and covers {cover.min():.1f}% to
    {cover.max():.1f}%. Over six schedules it has {typical:.2f} times WLS's error on average, and
    {default.max():.1f} at worst.""",
    rule="""Answered if, with 100 items, 60 opponents and $b$ = 20, the default has at most half
    of WLS's squared error and covers 93% to 97% at every $k$ up to 10.""",
)

# %% [markdown]
# ## Recap
#
# - On real games the default predicts about as well as the best rival chosen with hindsight.
# - Each fixed kind of shrinkage fails badly on some schedule. The default's error is typically that
#   of the best rival, and its intervals cover about 90% or more on all of them.
# - It is weakest where sorting and luck are hard to tell apart, and there its intervals are wide.
#
# {doc}`The next chapter <beyond_pairs>` takes the circuit to data that are not plain wins and
# losses.
#
# ## Exercises
#
# **1.** A tennis season is mostly knockouts. Why can a random split of its matches flatter an
# estimator that uses the schedule?
#
# :::{dropdown} Solution
# A player who appears in a later round must have won the earlier one. So the fitted matches reveal,
# by who is in them, the results of some that were held out. Only a split by time rules that out.
# :::
#
# **2.** The best rival is chosen anew in each case, on the very games that score it. Which way does
# that bias the table of real games?
#
# :::{dropdown} Solution
# Against every method. The least of four noisy losses is, on average, below the least of their
# expectations. The bias is largest where few games are held out, as in one season of American
# football.
# :::
