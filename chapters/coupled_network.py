# %% [markdown]
# # Can a network learn that decoys are at work?
#
# You are handed comparisons among a hundred items. You do not know the items' attributes, or
# whether decoys played any part. {cite:t}`mir2023` offer a neural network that should find out. One
# half of it is plain BTL. The other half is free to learn whatever BTL misses, and a single learned
# number, λ, says how much that half is needed. The paper reports that the network ranks better than
# its rivals, recovers cycles, and has a large λ only when decoys are present.
#
# We rebuild the network, search the settings that the paper leaves open, and repeat its two tables
# and its learning curves. Then we put λ to a test that the paper did not.

# %% tags=["parameters"]
seed = 0
worlds = 20  # of each kind, for the tables
few_worlds = 10  # for the costlier experiments
k = 10  # comparisons a pair, and so epochs

# %% tags=["hide-input"]
from dataclasses import asdict, replace
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from scipy.special import expit
from scipy.stats import gmean

import bookkit as bk
import pairrank as pr
from pairrank.experiments import gallery, metrics
from pairrank.experiments.protocol import btl_probabilities, draw_world, pda, ranking_scores
from pairrank.reversal.decoys import equation_1
from pairrank.reversal.networks import Settings, train_networks

torch.set_num_threads(1)
rng = np.random.default_rng(seed)
BLUE, RED = bk.COLOURS[:2]
GREY = bk.COLOURS[-1]


def with_interval(values, digits=0):
    value, _, upper = metrics.mean(values)
    return f"{value:,.{digits}f} ± {upper - value:,.{digits}f}"


# %% [markdown]
# ## The two networks
#
# A pair enters as the vector $d = \mathbf e_i - \mathbf e_j$: it is $+1$ at $i$, $-1$ at $j$ and
# zero elsewhere, like a column of the incidence matrix $B$. A linear layer with weights $s$ and no
# bias turns it into $s^\top d = s_i - s_j$, which is the BTL log-odds. The **coupled network** adds
# λ times a two-layer network $g$, the **decoy network** ({numref}`coupled-diagram`):
#
# $$
# \begin{aligned}
# \hat p_{ij} &= \sigma\big(s_i - s_j + \lambda\, g(d)\big), \\
# g(d) &= \theta^\top \psi(E d + a) + \theta_0.
# \end{aligned}
# $$ (coupled-equation)
#
# Column $i$ of $E$ is an embedding of item $i$, and $Ed$ is the difference of two embeddings. If
# the activation $\psi$ were linear, $g$ would be one more difference of scores. Its bend is all
# that lets the network say anything about a *pair*. The paper's rival, the **deep network**, is
# three fully connected layers on the same input.
#
# A pair can be asked about either way round, as $d$ or as $-d$, and nothing makes the two answers
# agree. The paper does not say which to believe, so we average the log-odds that they give to $i$.

# %%
fig, ax = plt.subplots(figsize=(7.2, 3.7))


def node(x, y, text="", colour="black", size=25):
    ax.plot(x, y, "o", color=colour, markerfacecolor="white", markersize=size, zorder=3)
    ax.text(x, y, text, ha="center", va="center", size=10.5, zorder=4)


def wire(start, end, colour, strong=True):
    ax.plot(*zip(start, end, strict=True), color=colour, linewidth=1.6 if strong else 0.3)


btl_unit, decoy_unit, scaler, adder, squash = (
    (4.6, 5.2),
    (4.6, 1.5),
    (6, 1.5),
    (7.2, 3.3),
    (8.4, 3.3),
)
hidden = [(2.9, y) for y in (0.15, 1.05, 1.95, 2.85)]
for y, text in zip(np.linspace(5.2, 0.6, 6), ["0", "+1", "0", "0", "−1", "0"], strict=True):
    node(0.5, y, text, "black" if text != "0" else "#AAAAAA")
    wire((0.5, y), btl_unit, BLUE, text != "0")
    for unit in hidden:
        wire((0.5, y), unit, RED, text != "0")
    ax.text(-0.05, y, {"+1": "$i$", "−1": "$j$"}.get(text, ""), ha="center", va="center")
for unit in hidden:
    node(*unit, r"$\psi$", RED)
    wire(unit, decoy_unit, RED)
for start, end, colour in [
    (decoy_unit, scaler, RED),
    (scaler, adder, RED),
    (btl_unit, adder, BLUE),
]:
    wire(start, end, colour)
wire(adder, (9.2, 3.3), "black")
node(*btl_unit, "$s_i - s_j$", BLUE, 44)
node(*decoy_unit, "$g(d)$", RED, 38)
node(*scaler, r"$\times\lambda$", RED, 30)
node(*adder, "+")
node(*squash, r"$\sigma$")
ax.text(9.3, 3.3, r"$\hat p_{ij}$", va="center", size=13)
ax.text(0.5, 5.9, "Input $d$", ha="center")
ax.text(5.3, 5.5, "BTL part: linear, no bias", color=BLUE)
ax.text(4.2, 0.25, "Decoy network: two layers", color=RED)
ax.set(xlim=(-0.3, 10), ylim=(-0.4, 6.3))
ax.axis("off")
bk.figure(
    fig,
    "coupled-diagram",
    caption="""The coupled network. Only the two items compared (thick lines) send a signal. The
    upper path gives their difference in strength, and the lower path a correction, scaled by λ.""",
    alt="""An input column feeds one linear unit above and a hidden layer below. The lower output is
    multiplied by lambda and added to the upper, and the sum passes through a sigmoid.""",
)

# %% [markdown]
# (paper-protocol)=
# ## The experiment
#
# A **world** is 100 items and their true win probabilities. There are three kinds. One follows
# {ref}`the decoy model <decoy-model>`. The other two are plain BTL, with weights $x_{i1} x_{i2}$
# for *uniform* attributes and $\exp(x_{i1} x_{i2})$ for *Gaussian* ones.
#
# The 4,950 pairs are split at random: 30% to train on, 20% for validation and 50% for testing.
# Each epoch shows one fresh comparison of every training pair. The paper runs $O(\log n)$ epochs,
# and we take $k = \lceil 2 \log n \rceil = 10$. Training is stochastic gradient descent on the
# cross-entropy, in batches of 8, with the paper's learning rates: 0.045 for the coupled network and
# 0.015 for the deep one.
#
# The measure is **pairwise disagreement** (PDA): the number of the 2,475 test pairs in which the
# ranking puts the true favourite second. A random ranking gets half of them wrong. A network gives
# probabilities and no ranking, so we sort the items by how many others it expects them to beat.
# Here is one run in a decoy world. We come to its cycles later.

# %%
KINDS = ["decoy", "uniform", "gaussian"]


def draw(kind, count, games=k, **model):
    drawn = [draw_world(rng, kind, **model) for _ in range(count)]
    return [(world, world.compare(world.train, games, rng)) for world in drawn]


[(world, data)] = draw("decoy", 1)
[network] = train_networks([data], "coupled", seed=rng)
bk.table(pd.DataFrame([{"λ": network.lam} | world.measure(network.probabilities)]), index=False)

# %% [markdown]
# ## What the paper leaves unstated
#
# That run used **plain** settings, the ones a PyTorch user might reach for first. The authors
# tuned theirs but do not list them all, and a replication that failed on a poor guess would prove
# nothing. So we try every combination of these, with the plain choice in bold:
#
# | Setting | Values tried |
# |---|---|
# | Hidden width | 8, **32**, 128 |
# | Activation | **ReLU**, tanh |
# | Starting λ | 0, 0.1, **1**, 3 |
# | Which item gets the $+1$ | **a random one**, the first of the pair, the winner |
# | A batch's losses are | **averaged**, summed (steps eight times as long) |
#
# Each combination trains on one world of each kind, and is scored by its PDA on the *validation*
# pairs, as a geometric mean over the worlds. One world is a noisy judge, so the best ninth go on to
# a final on five more worlds of each kind. The tuning worlds are used for nothing else.


# %% tags=["hide-input"]
def search(method, candidates, sets):
    jobs = list(product(candidates, sets))
    datasets, settings = [data for _, (_, data) in jobs], [each for each, _ in jobs]
    trained = train_networks(datasets, method, seed=rng, settings=settings)
    for (each, (world, _)), network in zip(jobs, trained, strict=True):
        p = network.probabilities
        wrong = pda(ranking_scores(p), world.probabilities, world.validation)
        labels = {"method": method, "settings": each}
        yield labels | {"validation": 100 * wrong / len(world.validation.a)} | world.measure(p)


def standings(rows):
    return rows.groupby(["method", "settings"], sort=False)["validation"].agg(gmean)


def grid(starts):
    signs, losses = ["random", "first", "winner"], ["mean", "sum"]
    return [Settings(*s) for s in product([8, 32, 128], ["relu", "tanh"], starts, signs, losses)]


grids = {"coupled": grid([0, 0.1, 1, 3]), "deep": grid([1])}
heat, final = ([pair for kind in KINDS for pair in draw(kind, count)] for count in (1, 5))
searched = pd.DataFrame([row for method in grids for row in search(method, grids[method], heat)])
errors = standings(searched)
arms = {"plain": dict.fromkeys(grids, Settings()), "tuned": {}}
for method, candidates in grids.items():
    finalists = errors[method].nsmallest(len(candidates) // 9).index
    _, arms["tuned"][method] = standings(pd.DataFrame(search(method, finalists, final))).idxmin()

tried = errors.reset_index()
tried = tried.join(pd.DataFrame(map(asdict, tried["settings"])))
tried["group"] = np.where(tried["signs"] == "winner", 2, tried["loss"] == "sum")
fig, ax = plt.subplots(figsize=(7.2, 3.6))
for offset, method in (-0.18, "coupled"), (0.18, "deep"):
    rows = tried[tried["method"] == method]
    jitter = rng.uniform(-0.08, 0.08, len(rows)) * (rows["settings"] != Settings())
    height = rows["group"] + offset + jitter
    ax.plot(rows["validation"], height, **bk.style(method, linestyle="", alpha=0.7))
    plain = errors[method, Settings()], offset
    ax.plot(*plain, "ko", markerfacecolor="none", markersize=13)
    ax.annotate("plain", plain, xytext=(0, 10), textcoords="offset points", ha="center", size=10)
ax.set_yticks(range(3), ["Losses averaged", "Losses summed", "Winner gets the +1"])
ax.set(xlabel="Validation pairs in the wrong order, %", xscale="log", ylim=(2.5, -0.6))
ax.set_xticks([5, 10, 20, 50], ["5", "10", "20", "50"])
ax.minorticks_off()
fig.legend(loc="outside upper right", ncols=2)
bk.figure(
    fig,
    "coupled-search",
    caption=f"""All {len(tried)} combinations, on the first three tuning worlds. The deep
    network needs the longer steps, and the coupled one does not. A random ranking scores 50%.""",
    alt="""Three rows of markers. With summed losses both networks are near the best. With
    averaged losses only coupled networks are. When the winner gets the plus one, none is.""",
)

# %% tags=["remove-input"]
assert tried.loc[tried["group"] == 2, "validation"].min() > 2 * errors.min()
assert arms["tuned"]["deep"].loss == "sum"
chosen = pd.DataFrame({bk.METHODS[m].label: asdict(s) for m, s in arms["tuned"].items()}).T
chosen.loc["Deep network", "lam_start"] = None
chosen = chosen.drop(columns="epochs").rename_axis("Tuned")
chosen.columns = ["Width", "Activation", "Starting λ", "The +1 goes to", "Losses"]
bk.table(chosen, precision=1)
bk.glue(worlds=worlds)

# %% [markdown]
# The table gives the winners, which we call **tuned**. Many settings are close at the top, so
# another seed may crown another.
#
# The last row of {numref}`coupled-search` is the paper's wording taken literally. If the winner
# always gets the $+1$, the label is always 1, and a bias can predict it without looking at the
# items. The authors' networks did learn, so they presumably showed both signs in some way.
#
# From here on we report both the plain and the tuned networks, and **grant a claim if either bears
# it out**.
#
# ## Table 1: ranking under decoys
#
# The paper's other rival is {ref}`Rank Centrality <btl-rank-centrality>`, and it needs two
# decisions. First, in these worlds the best items never lose, and the walk would stay with them for
# good. So we add a hundredth of a win to each side of each pair, to stay close to the raw counts.
# Second, the paper says that Rank Centrality was given *all* pairs, test pairs included, but not
# how many games of each. We give it ten of each, and also run it on the training pairs alone. Both
# decisions are varied below. And we add a rival that the paper lacks: plain BTL, by smoothed MLE.


# %% tags=["hide-input"]
def rank_centrality(data, extra=0.01):
    padded = replace(data, wins_a=data.wins_a + extra, wins_b=data.wins_b + extra)
    return pr.fit(padded, "rank_centrality").scores


def networks_on(drawn, methods=("coupled", "deep")):
    for arm, method in product(arms, methods):
        datasets = [data for _, data in drawn]
        trained = train_networks(datasets, method, seed=rng, settings=arms[arm][method])
        for (world, _), network in zip(drawn, trained, strict=True):
            p = network.probabilities
            borda = pda(ranking_scores(p, "borda"), world.probabilities, world.test)
            labels = {"method": f"{method} {arm}", "lam": abs(network.lam), "borda": borda}
            one_way = replace(network, settings=replace(network.settings, signs="first"))
            found = world.measure(one_way.probabilities)
            yield labels | world.measure(p) | {f"one way {key}": found[key] for key in found}


EXTRAS = [0.001, 0.01, 0.1, 0.5, 5]
thin_rng = np.random.default_rng([seed, 1])


def rankings_on(kind):
    for world, data in drawn[kind]:
        rest = world.compare(world.validation, k, rng) + world.compare(world.test, k, rng)
        given = {"walk": data, "walk all": data + rest}
        for name, games in ("walk thin", round(0.3 * k)), ("walk once", 1):
            given[name] = world.compare(gallery.complete(100), games, thin_rng)
        scores = {name: rank_centrality(own) for name, own in given.items()}
        for name, extra in product(given, EXTRAS if kind == "decoy" else []):
            scores[f"{name} +{extra}"] = rank_centrality(given[name], extra)
        scores |= {
            "btl": pr.fit(data, "smoothed").scores,
            "truth": ranking_scores(world.probabilities),
        }
        for method, values in scores.items():
            yield {"method": method} | world.measure(btl_probabilities(values))


drawn = {kind: draw(kind, worlds) for kind in KINDS}
runs = {
    kind: pd.DataFrame([*networks_on(drawn[kind]), *rankings_on(kind)]).set_index("method")
    for kind in KINDS
}


NAMES = {
    "coupled plain": "Coupled, plain",
    "coupled tuned": "Coupled, tuned",
    "deep plain": "Deep, plain",
    "deep tuned": "Deep, tuned",
    "walk": "Rank Centrality, training pairs",
    "walk all": "Rank Centrality, all pairs",
    "walk thin": "… with three games a pair",
    "btl": "BTL, smoothed",
    "truth": "Ranking of the true probabilities",
}
PUBLISHED_PDA = {
    "decoy": {"coupled": 98, "deep": 752, "walk all": 240},
    "uniform": {"coupled": 130, "deep": 224, "walk all": 110},
    "gaussian": {"coupled": 63, "deep": 271, "walk all": 91},
}


def column(runs, name, digits=0):
    return runs.groupby("method", sort=False)[name].agg(with_interval, digits=digits)


def published(values):
    return pd.Series({m: values.get(m, values.get(m.split()[0], "")) for m in NAMES}).astype(str)


def show(columns, methods=tuple(NAMES)):
    bk.table(pd.DataFrame(columns).loc[list(methods)].rename(NAMES).rename_axis("Method"))


decoy_pda = column(runs["decoy"], "pda")
show(
    {"PDA": decoy_pda, "Published": published(PUBLISHED_PDA["decoy"])},
    [method for method in NAMES if method != "walk thin"],
)

# %% tags=["remove-input"]
PDA = {kind: runs[kind].groupby("method")["pda"].mean() for kind in KINDS}


def coupled_beats(walk):
    own = PDA["decoy"]
    return any(own[f"coupled {arm}"] < min(own[f"deep {arm}"], own[walk]) for arm in arms)


decoy = PDA["decoy"]
best_arm = decoy[["coupled plain", "coupled tuned"]].idxmin()
btl_share = metrics.ratio(runs["decoy"].loc["btl", "pda"], runs["decoy"].loc[best_arm, "pda"])
by_borda = runs["decoy"].loc["coupled plain", "borda"].mean()
assert 70 < decoy["coupled plain"] < 130 and decoy["deep plain"] > 3 * decoy["coupled plain"]
assert decoy["walk all"] < decoy["btl"] < decoy[best_arm] < decoy["walk +0.5"] < decoy["walk"]
assert btl_share.upper < 1 and decoy["deep tuned"] < 1.5 * decoy["coupled tuned"]
assert 160 < decoy["walk"] < 400 and decoy["walk +0.001"] < 1.1 * decoy["walk"]
on_all, on_training = (decoy.filter(regex=name) for name in (r"walk \w+ \+", r"walk \+"))
assert on_all.max() < decoy[best_arm] < on_training.min()
assert on_training.min() < 240 < on_training.max()
bk.glue(
    btl_share=btl_share.value,
    btl_low=btl_share.lower,
    btl_high=btl_share.upper,
    by_borda=by_borda,
    walk_best=on_training.min(),
    walk_worst=on_training.max(),
    walk_all=decoy["walk all"],
)


def graded(fully, partly):
    return "holds" if fully else "holds in part" if partly else "does not hold"


bk.verdict(
    "R3",
    graded(coupled_beats("walk all"), coupled_beats("walk")),
    ours=f"""Coupled {decoy["coupled plain"]:.0f} and deep {decoy["deep plain"]:.0f} (tuned:
    {decoy["coupled tuned"]:.0f} and {decoy["deep tuned"]:.0f}). Rank Centrality
    {decoy["walk"]:.0f} on the training pairs and {decoy["walk all"]:.0f} on all pairs. A plain BTL
    fit gets {decoy["btl"]:.0f}.""",
    rule="""Holds if the coupled network's mean PDA is below the deep network's and that of Rank
    Centrality on all pairs, as the paper ran it; in part if it beats both on the training
    pairs.""",
)

# %% [markdown]
# Entries are means over {glue:text}`worlds` fresh worlds, with 95% intervals. The coupled network's
# PDA is near the published one, and so is its lead over the plain deep network. Our ten epochs have
# a hand in that, as both figures fall with every epoch ({numref}`coupled-curves`). Our way of
# ranking hardly does: sorting by mean win probability gives the plain coupled network
# {glue:text}`by_borda:.0f`. Three things qualify the lead.
#
# - **Our plain deep network is undertrained, not incapable.** With longer steps it comes close.
# - **Rank Centrality loses only if it is kept to the training pairs.** That is the fairer contest,
#   and the coupled network wins it. Given all pairs, as the paper says it was, the walk scores
#   {glue:text}`walk_all:.0f` and wins easily.
# - **A model with no decoys in it does better.** The BTL fit, on the same comparisons, makes
#   {glue:text}`btl_share:.2f` times as many errors as the better coupled network (95% interval
#   {glue:text}`btl_low:.2f` to {glue:text}`btl_high:.2f`). So beating Rank Centrality is no sign of
#   having learned about decoys. The walk just copes badly with one-sided results on a sparse graph.
#
# How much do our two decisions about Rank Centrality matter? Here is its PDA in the same worlds, by
# the games that it is given and the wins added to each side of a pair. Three games of every pair
# are as many in all as the networks see.

# %% tags=["hide-input"]
GIVEN = {
    "walk": "Training pairs, ten games",
    "walk all": "All pairs, ten games",
    "walk thin": "All pairs, three games",
    "walk once": "All pairs, one game",
}
sweep = {f"+{extra}": [decoy_pda[f"{name} +{extra}"] for name in GIVEN] for extra in EXTRAS}
bk.table(pd.DataFrame(sweep, pd.Index(GIVEN.values(), name="Given")))

# %% [markdown]
# On the training pairs, the added wins move the PDA from {glue:text}`walk_worst:.0f` to
# {glue:text}`walk_best:.0f`. Some amount would match the published 240, so a match would prove
# nothing. On all pairs nothing comes near 240. The verdict is the same throughout: the coupled
# network beats every entry of the first row, and none of the others.
#
# ## Table 1: cycles
#
# Cycles are where a context model should shine, since no ranking can predict even one. We count
# over all triples, training pairs included. A true cycle is **recovered** if the network has all
# three favourites right, and any other cycle that it predicts is **false**.


# %% tags=["hide-input"]
def with_share(runs):
    return runs.assign(share=100 * runs["recovered_cycles"] / runs["true_cycles"])


cycles = with_share(runs["decoy"])
show(
    {
        "Recovered, %": column(cycles, "share", 1),
        "Published, %": published({"coupled": 42, "deep": 17}),
        "False": column(cycles, "false_cycles"),
        "Published false": published({"coupled": 29, "deep": "5,094"}),
    },
    list(NAMES)[:4],
)

# %% [markdown]
# That is far from the published 42%. Before calling the claim failed, we help the network in three
# ways. We use the loose tolerance under which
# {doc}`a world has about as many cycles as the paper's <decoys>`. We give four times the
# comparisons. And we let the network train on *every* pair, so that it has nothing to generalise
# to.
#
# We also ask what could be hoped for. Imagine a **memoriser** that is told the true favourite of
# every training pair, and for the other pairs uses the ranking of the true probabilities. That is
# much more than ten noisy comparisons a pair can reveal. We try it with and without the loose
# tolerance.


# %% tags=["hide-input"]
def memoriser(world):
    p = btl_probabilities(ranking_scores(world.probabilities))
    for pairs in (world.train.a, world.train.b), (world.train.b, world.train.a):
        p[pairs] = world.probabilities[pairs]
    return {"method": "memoriser"} | world.measure(p)


some = [world for world, _ in drawn["decoy"][:few_worlds]]
easier = {
    "Loose tolerance": draw("decoy", few_worlds, tolerance=0.05),
    "Four times the comparisons": [(w, w.compare(w.train, 4 * k, rng)) for w in some],
    "Every pair in training": [(w, w.compare(gallery.complete(100), k, rng)) for w in some],
}
attempts = pd.DataFrame(
    [
        row | {"help": name}
        for name, sets in easier.items()
        for row in networks_on(sets, ["coupled"])
    ]
    + [memoriser(world) | {"help": "The truth on training pairs"} for world in some]
    + [memoriser(w) | {"help": "… and a loose tolerance"} for w, _ in easier["Loose tolerance"]]
)

attempts = with_share(attempts).replace({"method": NAMES | {"memoriser": "Memoriser"}})
grouped = attempts.groupby(["help", "method"], sort=False)
summary = {
    "Recovered, %": grouped["share"].agg(with_interval, digits=1),
    "False": grouped["false_cycles"].agg(with_interval),
}
bk.table(pd.DataFrame(summary).rename_axis(["Help given", "Method"]))

# %% tags=["remove-input"]
means = cycles.groupby("method")[["share", "recovered_cycles", "false_cycles"]].mean()
coupled = means.loc[["coupled plain", "coupled tuned"]]
helped = grouped["share"].mean()
ceiling, best_helped = helped.iloc[-2:].max(), helped.iloc[:-2].max()
in_search = with_share(searched[searched["true_cycles"] > 0])
luckiest = in_search[in_search["method"] == "coupled"].nlargest(1, "share").iloc[0]
assert searched.loc[searched["method"] == "deep", "false_cycles"].max() > 1000
assert best_helped < 21 and ceiling < 35 and luckiest["share"] < 42
one_way = cycles.loc["coupled plain"].filter(like="one way").mean()
one_way_share = one_way["one way recovered_cycles"] / one_way["one way true_cycles"]
assert one_way_share < 0.1
bk.glue(
    one_way_share=one_way_share,
    one_way_false=one_way["one way false_cycles"],
    ceiling=ceiling,
    luckiest=luckiest["share"],
    luckiest_false=int(luckiest["false_cycles"]),
    most_false=int(searched.loc[searched["method"] == "deep", "false_cycles"].max()),
)
bk.verdict(
    "R4",
    graded(
        ((coupled["share"] >= 21) & (coupled["false_cycles"] < coupled["recovered_cycles"])).any(),
        (coupled["share"] >= 10).any(),
    ),
    ours=f"""The coupled network recovers {coupled["share"].iloc[0]:.1f}% of the cycles, with
    {coupled["false_cycles"].iloc[0]:.0f} false (tuned: {coupled["share"].iloc[1]:.1f}% and
    {coupled["false_cycles"].iloc[1]:.0f}). With more games, more pairs or more cycles
    it stays under {np.floor(best_helped) + 1:.0f}%.""",
    rule="""Holds if it recovers at least half the published share, with fewer false cycles than
    recovered ones; in part if it recovers a tenth of the cycles.""",
)

# %% [markdown]
# None of the help closes the gap. Nor does hindsight: the single luckiest coupled network of the
# whole search recovered {glue:text}`luckiest:.0f`% of its world's cycles, while inventing
# {glue:text}`luckiest_false:,`. Nor is our averaging of $d$ and $-d$ to blame. Asked about each
# pair one way round only, the plain network recovers {glue:text}`one_way_share:.1%` and invents
# {glue:text}`one_way_false:.0f`.
#
# Even the memoriser finds at most {glue:text}`ceiling:.0f`%, because a cycle hinges on an upset,
# and seven upsets in ten fall on pairs that it never sees. To reach 42% a learner would have to
# predict upsets between items that never met. {doc}`The next chapter <doing_better>` tries that.
#
# The deep network's thousands of false cycles are easy to reproduce: the worst in our search had
# {glue:text}`most_false:,`. A network that has learned little gives chances near one half, and
# their signs are partly noise.
#
# ## Table 2: when there are no decoys
#
# A flexible model should cost little when the simple one is true. In the paper's Table 2 the
# coupled network beats the deep one in both BTL worlds, and is at worst a fifth behind Rank
# Centrality. We settled our rule for this claim after a first run, because an earlier threshold lay
# so near the measured ratio that the seed decided between "holds in part" and "does not hold".

# %% tags=["hide-input"]
show(
    {
        "Uniform": column(runs["uniform"], "pda"),
        "Published": published(PUBLISHED_PDA["uniform"]),
        "Gaussian": column(runs["gaussian"], "pda"),
        "Published ": published(PUBLISHED_PDA["gaussian"]),
    },
    list(NAMES)[:-1],
)

# %% tags=["remove-input"]
uniform, gaussian = PDA["uniform"], PDA["gaussian"]
excess = [min(p["coupled plain"], p["coupled tuned"]) / p["btl"] for p in (uniform, gaussian)]
assert min(excess) > 1 and gaussian["btl"] > 1.5 * 63 and gaussian["btl"] > uniform["btl"]
bk.glue(excess_uniform=excess[0] - 1, excess_gaussian=excess[1] - 1, btl_gaussian=gaussian["btl"])
beats_deep = any(all(p[f"coupled {a}"] < p[f"deep {a}"] for p in (uniform, gaussian)) for a in arms)
keeps_up = any(
    all(p[f"coupled {a}"] < 1.2 * p["walk all"] for p in (uniform, gaussian)) for a in arms
)
assert 0.8 < uniform["walk"] / 110 < 1.25 and uniform["coupled tuned"] < 1.5 * 130
thin = f"{uniform['walk thin']:.0f} and {gaussian['walk thin']:.0f}"
level = [p["coupled tuned"] / p["walk thin"] for p in (uniform, gaussian)]
assert max(level) < 1.6
bk.glue(level_uniform=level[0], level_gaussian=level[1])
bk.verdict(
    "R6",
    graded(beats_deep and keeps_up, beats_deep or keeps_up),
    ours="Uniform and Gaussian: "
    + ", ".join(
        f"{name} {uniform[method]:.0f} and {gaussian[method]:.0f}"
        for method, name in [
            ("coupled tuned", "tuned coupled"),
            ("deep tuned", "tuned deep"),
            ("walk", "Rank Centrality on the training pairs"),
            ("walk all", "and on all pairs"),
        ]
    )
    + f". On all pairs, with only as many games as the networks, it gets {thin}.",
    rule="""Holds if, in both worlds, the coupled network beats the deep one and has at most 1.2
    times the PDA of Rank Centrality on all pairs, as in the paper; in part if one of these is
    so.""",
)

# %% [markdown]
# Here our reading of "all pairs" matters. With ten games of each, Rank Centrality has over three
# times the network's data, and is far ahead. With three, the tuned coupled network makes
# {glue:text}`level_uniform:.2f` and {glue:text}`level_gaussian:.2f` times its errors, against the
# paper's 1.18 and 0.69. So on equal data the two are in the same league, and a reader who takes the
# paper that way may think our verdict harsh. No one run of Rank Centrality matches both of its
# published values.
#
# Against the BTL fit to the same comparisons, the better coupled network makes
# {glue:text}`excess_uniform:.0%` and {glue:text}`excess_gaussian:.0%` more errors.
#
# Our Gaussian world is harder than our uniform one, and the paper's is easier. A product of two
# Gaussians piles up near zero, so many items are almost level, and even the correct model scores
# {glue:text}`btl_gaussian:.0f`. The published 63 suggests scores spread more widely than our
# reading of the text gives, or more comparisons.
#
# ## Figure 2: learning curves
#
# The paper's Figure 2 follows PDA through training, on the training and the validation pairs. We
# run for twice our usual number of epochs, to see what the constant in $O(\log n)$ is worth.


# %% tags=["hide-input"]
def learning_curves(kind):
    sets = draw(kind, few_worlds, games=2 * k)
    for arm, method in product(arms, ["coupled", "deep"]):
        datasets, settings = [data for _, data in sets], arms[arm][method]
        trained = train_networks(datasets, method, seed=rng, settings=settings, history=True)
        for (world, _), network in zip(sets, trained, strict=True):
            for epoch, past in enumerate(network.history, 1):
                scores = ranking_scores(past.probabilities)
                for part in ("train", "validation"):
                    pairs = getattr(world, part)
                    wrong = 100 * pda(scores, world.probabilities, pairs) / len(pairs.a)
                    yield kind, arm, method, epoch, part, wrong


curves = pd.DataFrame(
    [*learning_curves("uniform"), *learning_curves("decoy")],
    columns=["kind", "arm", "method", "epoch", "part", "wrong"],
)

fig, axes = plt.subplots(2, 2, figsize=(7.4, 6.2), sharex=True, sharey=True)
for ax, (part, kind) in zip(
    axes.flat, product(["train", "validation"], ["uniform", "decoy"]), strict=True
):
    panel = curves[(curves["part"] == part) & (curves["kind"] == kind)]
    for (method, arm), rows in panel.groupby(["method", "arm"]):
        line = metrics.summarise(rows, "epoch", "wrong")
        look = {"label": NAMES[f"{method} {arm}"], "linestyle": "-" if arm == "plain" else "--"}
        look["markerfacecolor"] = None if arm == "plain" else "white"
        bk.band(ax, line.index, *line.to_numpy().T, method, markevery=(1, 4), **look)
    ax.axvline(k, color=GREY, linewidth=0.8)
    for method in ("coupled", "deep") if part == "validation" else ():
        star = bk.style(method, marker="*", ms=13, mec="black", linestyle="", zorder=5)
        star["label"] = f"{method.capitalize()}, published"
        ax.plot(k, 100 * PUBLISHED_PDA[kind][method] / 2475, **star)
    title = "Uniform BTL" if kind == "uniform" else "Decoys"
    ax.set_title(f"{title}, {part.replace('train', 'training')} pairs")
    ax.set(yscale="log", xticks=range(0, 2 * k + 1, 5))
    ax.set_yticks([3, 5, 10, 20, 50], ["3", "5", "10", "20", "50"])
    ax.minorticks_off()
fig.supxlabel("Epochs, which is also comparisons a pair", size=11.5)
fig.supylabel("Pairs in the wrong order, %", size=11.5)
fig.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
bk.figure(
    fig,
    "coupled-curves",
    caption=f"""PDA as a share of the pairs, over {few_worlds} worlds, with 95% intervals. The
    vertical line is where the tables stop, and the stars are the paper's results on its test pairs.
    With plain settings the coupled network is far ahead. Tuning closes most of the gap.""",
    alt="""Four panels of falling curves. The plain deep network's is well above the other three,
    which end close together.""",
)

# %% tags=["remove-input"]
validation = curves[curves["part"] == "validation"]
wrong = validation.pivot_table("wrong", ["arm", "kind", "epoch"], "method")
ahead = (wrong["coupled"] < wrong["deep"]).unstack().loc[:, :k].all(axis=1).unstack()
behind = (wrong["deep"] / wrong["coupled"]).xs(k, level="epoch")
assert behind["plain"].min() > 2 and behind["tuned"].max() < 2
bk.verdict(
    "R7",
    graded(ahead.all(axis=1).any(), ahead.any(axis=None)),
    ours=f"""After {k} epochs the deep network has {behind["plain", "uniform"]:.1f} times the
    coupled network's disagreement under BTL, and {behind["plain", "decoy"]:.1f} times under decoys.
    With both tuned, that falls to {behind["tuned", "uniform"]:.1f} and
    {behind["tuned", "decoy"]:.1f}.""",
    rule=f"""Holds if the coupled network's mean validation PDA is the lower at each of the first
    {k} epochs on both kinds of data; in part if on one.""",
)

# %% [markdown]
# The plain networks' gap in {numref}`coupled-curves` has a likely source. Each win moves the
# winner's score in the BTL part straight up, so from the first step that part is in effect counting
# wins, and a count of wins is already a fair ranking. The deep network must first push a signal
# through three layers of small random weights.
#
# ## What does λ measure?
#
# The paper finds $\lambda = 3.25$ under decoys and nearly zero under BTL, and reads λ as the weight
# of context. Here is the same comparison. The sign of λ means nothing, as $g$ can change sign with
# it, so we report its size.

# %% tags=["hide-input"]
sizes = pd.DataFrame({kind.capitalize(): column(runs[kind], "lam", 2) for kind in KINDS})
sizes = sizes.loc[["coupled plain", "coupled tuned"]].rename(NAMES)
sizes.loc["Published"] = ["3.25", "0.0015", "0.026"]
bk.table(sizes.rename_axis("Size of λ"))

# %% [markdown]
# λ is indeed largest under decoys. The plain network's value there is close to the published one,
# though it is far from zero under BTL. A network whose λ starts near zero, as the tuned one's often
# does, can keep it small under BTL. So each half of the paper's pattern can be had, and the size of
# λ depends on settings that the paper does not give.
#
# But decoy worlds differ from the BTL worlds in two ways. They have context effects, and they are
# much *steeper*: most of their results are all but certain. To separate the two, we give the
# network worlds that have one without the other.
#
# - Each decoy world's **BTL twin** takes item $i$'s score to be its mean log-odds against the
#   field. That is the least-squares BTL fit to the true log-odds: as steep, with no context at all.
#   Shrinking those scores gives gentler BTL worlds.
# - A **wheel** puts the items round a circle, and lets each beat those in the half-turn behind it.
#   It is all context, with no ranking to find.
#
# If λ measures context, it should be small for every twin and large for the wheel.


# %%
def log_odds_of_controls(world):
    z = equation_1(world.attributes).logits
    twin = np.subtract.outer(z.mean(axis=1), z.mean(axis=1))
    angle = rng.uniform(0, 2 * np.pi, len(z))
    yield "decoy", 1.0, z
    yield "wheel", 1.0, 3 * np.sin(angle[:, None] - angle)
    for shrink in (0.003, 0.01, 0.03, 0.1, 0.3, 1.0):
        yield "twin", shrink, shrink * twin


# %% tags=["hide-input"]
labels, datasets, settings = [], [], []
for world in some:
    for name, shrink, z in log_odds_of_controls(world):
        data = replace(world, probabilities=expit(z)).compare(world.train, k, rng)
        for setting in (Settings(), Settings(lam_start=0.1), Settings(loss="sum")):
            labels.append((name, shrink, setting, z.std()))
            datasets.append(data)
            settings.append(setting)
trained = train_networks(datasets, "coupled", seed=rng, settings=settings)
controls = pd.DataFrame(labels, columns=["world", "shrink", "settings", "steepness"])
controls["lam"] = [abs(network.lam) for network in trained]

fig, ax = plt.subplots(figsize=(7.2, 4.3))
looks = {
    Settings(): ("plain", BLUE, "-"),
    Settings(loss="sum"): ("losses summed", RED, "--"),
    Settings(lam_start=0.1): ("λ from 0.1", GREY, "-."),
}
for size, (setting, (label, colour, dashes)) in zip((9, 9, 6), looks.items(), strict=True):
    rows = controls[controls["settings"] == setting]
    place = rows.groupby(["world", "shrink"])["steepness"].mean()
    lam = metrics.summarise(rows, ["world", "shrink"], "lam").sort_index()
    line = {"label": f"BTL twins, {label}", "color": colour, "linestyle": dashes}
    bk.band(ax, place["twin"], *lam.loc["twin"].to_numpy().T, **line)
    for name, marker in ("decoy", "D"), ("wheel", "o"):
        value, _, upper = lam.loc[name].iloc[0]
        ax.errorbar(
            place[name], value, upper - value, marker=marker, color=colour, mec="k", ms=size
        )
ax.plot([], [], "D", color="white", mec="black", ms=8, label="Decoy worlds")
ax.plot([], [], "o", color="white", mec="black", ms=8, label="Wheels")
ax.set(
    xscale="log", xlabel="Steepness: the root mean square of the true log-odds", ylabel="Size of λ"
)
ax.legend(loc="upper left")
bk.figure(
    fig,
    "coupled-lambda",
    caption=f"""The learned λ in {few_worlds} worlds of each kind, with 95% intervals. Along the
    lines the worlds are pure BTL, yet λ climbs, unless it starts too small to get going. The decoy
    worlds sit by the lines' ends. The wheels, which are nothing but context, get little.""",
    alt="""Two curves rise with steepness and one stays low. A diamond for the decoy worlds lies at
    the end of each, and a circle for the wheels lies on or below each.""",
)

# %% tags=["remove-input"]
plain = controls[(controls["settings"] == Settings()) & (controls["shrink"] == 1)]
lam = plain.groupby("world")["lam"].mean()
on_decoys = [trained[at] for at in plain.index[plain["world"] == "decoy"]]
gentlest = controls[controls["shrink"] == controls["shrink"].min()]
near_zero = gentlest.loc[gentlest["settings"] == Settings(loss="sum"), "lam"].mean()
twins = [datasets[at] for at in plain.index[plain["world"] == "twin"]]
tuned = train_networks(twins, "coupled", seed=rng, settings=arms["tuned"]["coupled"])
twin_lam = pd.Series(
    {"coupled plain": lam["twin"], "coupled tuned": np.mean([abs(n.lam) for n in tuned])}
)
LAM = pd.DataFrame({kind: runs[kind].groupby("method")["lam"].mean() for kind in KINDS})
LAM = LAM.loc[twin_lam.index].assign(twin=twin_lam)
# The least-squares differences of scores have twice the variance of the rows' means.
cyclic = np.mean([1 - 2 * n.decoy.mean(axis=1).var() / n.decoy.var() for n in on_decoys])
carried = np.mean(
    [1 - np.std(np.subtract.outer(n.scores, n.scores)) / n.logits.std() for n in on_decoys]
)
assert 0.9 < lam["decoy"] / lam["twin"] < 1.1 and lam["wheel"] < lam["twin"] / 2
assert 2.75 < LAM.loc["coupled plain", "decoy"] < 3.75 and cyclic < 0.05 and carried > 0.5
assert near_zero < 0.15 and (LAM["decoy"] > LAM[KINDS[1:]].max(axis=1)).all()
bk.glue(
    lam_decoy=lam["decoy"],
    lam_twin=lam["twin"],
    lam_wheel=lam["wheel"],
    tuned_decoy=LAM.loc["coupled tuned", "decoy"],
    tuned_twin=LAM.loc["coupled tuned", "twin"],
    near_zero=near_zero,
    transitive=1 - cyclic,
    carried=carried,
)
own = LAM.loc["coupled plain"]
bk.verdict(
    "R5",
    graded(
        (LAM["decoy"] > 2 * LAM.drop(columns="decoy").max(axis=1)).any(),
        (LAM["decoy"] > LAM[KINDS[1:]].max(axis=1)).any(),
    ),
    ours=f"""λ is {own["decoy"]:.1f} under decoys, and {own["uniform"]:.1f} and
    {own["gaussian"]:.1f} in the paper's BTL worlds. But it is {own["twin"]:.1f} in BTL worlds as
    steep as the decoy ones: it tracks steepness, and cannot detect decoys.""",
    rule="""Holds if λ under decoys is at least twice that in every BTL world, the steep twins
    included; in part if it only exceeds that in the paper's two BTL worlds.""",
)

# %% [markdown]
# The plain network learns {glue:text}`lam_decoy:.2f` on the decoy worlds, {glue:text}`lam_twin:.2f`
# on their context-free twins, and {glue:text}`lam_wheel:.2f` on the wheels
# ({numref}`coupled-lambda`). The tuned one learns {glue:text}`tuned_decoy:.2f` on decoy worlds and
# {glue:text}`tuned_twin:.2f` on the twins. So λ responds to steepness, and to where it started. A
# value near zero is within reach too: with summed losses, the gentlest twins give
# {glue:text}`near_zero:.2f`.
#
# Why should λ follow steepness? Nothing in {eq}`coupled-equation` keeps the decoy network to
# decoys: it can represent a difference of scores as well as the BTL part can. And it learns one
# faster, since its output is a product of three factors, λ, $\theta$ and $E$, each of which speeds
# up the others as it grows. When the data call for large log-odds, it is the decoy network that
# supplies them. In the decoy worlds, removing it shrinks the plain network's log-odds by
# {glue:text}`carried:.0%`, and yet {glue:text}`transitive:.1%` of the variance of its output is a
# plain difference of scores.
#
# Nor would more data help. Doubling λ while halving $\theta$ and $\theta_0$ changes no prediction,
# so the data cannot determine λ. What they can determine is the part of the log-odds that no
# ranking explains, and we later turn that into {ref}`a test <cycle-test>`.
#
# ## Recap
#
# - Under decoys the coupled network ranks about as well as the paper says. It learns much faster
#   than a deep network with plain settings, though tuning closes most of that gap.
# - It does not owe that to decoys: an ordinary BTL fit ranks better still.
# - We could not reproduce its recovery of cycles, under any setting tried or with extra help.
# - Its λ is larger under decoys because those worlds are steeper. Before reading a parameter as
#   evidence for an effect, run a control that has everything but the effect.
#
# We worked from the paper's text and not its code, and its decoy data cannot have followed the
# printed equation exactly. These verdicts are about the method as we could rebuild it from that
# description.
#
# ## Exercises
#
# **1.** Show that a decoy network with two ReLU units can represent any BTL model exactly.
#
# :::{dropdown} Solution
# Let the rows of $E$ be $s^\top$ and $-s^\top$, with $\theta = (1, -1)$ and no biases. With
# $z = s_i - s_j$, the output is $\max(z, 0) - \max(-z, 0) = z$.
# :::
#
# **2.** Show that, in the limit of small steps, training keeps
# $\lambda^2 - \lVert \theta \rVert^2 - \theta_0^2$ constant. What does that say about λ?
#
# :::{dropdown} Solution
# Count $\theta_0$ as one more entry of $\theta$. The loss $\ell$ depends on λ and $\theta$ only
# through their product, so $\lambda\, \partial_\lambda \ell = \theta^\top \nabla_\theta \ell$.
# Under gradient flow the left side is $-\tfrac12 \tfrac{d}{dt} \lambda^2$, and the right side is
# $-\tfrac12 \tfrac{d}{dt} \lVert \theta \rVert^2$. So λ is fixed by its starting value and by how
# much the output layer has grown, whatever that layer has grown to represent.
# :::
#
# **3.** Are cycles beyond the coupled network altogether? Train it on a wheel of 20 items, with 200
# comparisons of every pair and summed losses, and count the cycles that it recovers.

# %% tags=["solution"]
# No: when cycles are most of the signal and data are plentiful, it learns them.
angle = rng.uniform(0, 2 * np.pi, 20)
wheel = replace(draw_world(rng, n=20), probabilities=expit(3 * np.sin(angle[:, None] - angle)))
data = wheel.compare(gallery.complete(20), 200, rng)
[network] = train_networks([data], "coupled", seed=rng, settings=Settings(loss="sum"))
found = wheel.measure(network.probabilities)
assert found["recovered_cycles"] > found["true_cycles"] / 4
print(f"{found['recovered_cycles']} of {found['true_cycles']}, with {found['false_cycles']} false.")
