# %% [markdown]
# # What to compare next
#
# You can afford one more comparison. Should it go to the two items that you know least about, to
# the closest call, or to the pair that has met least often? Each answer is sometimes badly wrong.
#
# {cite:t}`hendrickx2023` ends by asking how to rank when comparisons arrive one by one, and how to
# choose them. Both questions are about adding one wire to the circuit of {doc}`resistance`. We work
# out what the wire does to the scores and to their errors, and then measure how many comparisons
# a good choice saves.

# %% tags=["parameters"]
seed = 0
trials = 24
search_trials = 60

# %% tags=["hide-input"]
from functools import partial
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import bootstrap

import bookkit as bk
import pairrank as pr
from pairrank.experiments import metrics, simulate
from pairrank.experiments.schedules import campaign
from pairrank.experiments.theory import best_saving

# %% [markdown]
# ## One more result
#
# Suppose that $\hat s$ maximises the likelihood, and $i$ now plays $j$ with the result $y$: 1 for a
# win and 0 for a loss. Write $d = \mathbf e_i - \mathbf e_j$, $p$ for the fitted chance of a win,
# and $c = p(1-p)$. The old games have no gradient at $\hat s$, so the whole gradient is the new
# game's, $(y - p)\,d$. The Laplacian gains one wire, and becomes $L + c\,dd^\top$. If the two items
# were already connected, the Sherman-Morrison formula gives
#
# $$
# \begin{aligned}
# &(L + c\,dd^\top)^+ \\
# &\quad = L^+ - \frac{c\,(L^+d)(L^+d)^\top}{1 + c\,\Omega_{ij}},
# \end{aligned}
# $$ (what-next-wire)
#
# where $\Omega_{ij} = d^\top L^+ d$. One Newton step therefore moves the scores by
#
# $$
# \Delta \hat s = \frac{y - p}{1 + c\,\Omega_{ij}}\; L^+ d .
# $$ (what-next-step)
#
# Elo's rule for chess ratings moves the two players by a fixed multiple of the surprise $y - p$.
# This is the same rule, with that multiple replaced by the voltages $L^+d$ of a unit current from
# $i$ to $j$. Well-known items move little, and items that did not play move too. Take eight players
# in a line, where neighbours have split ten games evenly, and let the third beat the sixth. `+`
# joins the new result to the old ones, and `start` begins the fit at the last ranking.

# %%
names = list("ABCDEFGH")
line = pr.Comparisons.from_counts(names[:-1], names[1:], 5, 5)
before = pr.fit(line, "mle")
after = pr.fit(line + pr.Comparisons.from_counts(["C"], ["F"], 1, 0), "mle", start=before)

# %%
d = np.eye(8)[2] - np.eye(8)[5]
voltages = before.covariance.matrix @ d
one_step = 0.5 * voltages / (1 + 0.25 * d @ voltages)
assert np.abs(one_step - after.scores).max() < 0.005

fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(names, after.scores, **bk.style("mle", label="Full refit", linestyle="", markersize=8))
ax.plot(names, one_step, **bk.style("theory", label="One Newton step"))
ax.set(xlabel="Player", ylabel="Change of score")
ax.legend()
bk.figure(
    fig,
    "what-next-update",
    caption="""C beats F once. A and B rise with C, since all that we know of them is measured
    against C, and the change drains away along the line as a voltage does.""",
    alt="Score changes for eight players: level and high for A to C, falling to F, then level.",
)

# %% [markdown]
# Unlike Elo's rule, `fit` goes on to convergence, so the order of arrival cannot matter. We check
# that on a stream of single games among 40 items, by smoothed MLE. (The default learns its prior
# afresh each time, and so saves no steps.) We call the question answered if every refit is
# within $10^{-6}$ of a fresh fit, and takes fewer Newton steps on average.


# %% tags=["hide-input"]
def stream(rng):
    arrivals = campaign(simulate.scores(40, 20, rng), 1, rng)
    ranking = pr.fit(next(islice(arrivals, 400, None)), "smoothed")
    for data in islice(arrivals, 50):
        ranking, fresh = pr.fit(data, "smoothed", start=ranking), pr.fit(data, "smoothed")
        gap = np.abs(ranking.scores - fresh.scores).max()
        yield {"warm": ranking.estimate.steps, "cold": fresh.estimate.steps, "gap": gap}


refits = simulate.repeat(stream, 6, (seed, 0))
warm, cold = refits.warm.mean(), refits.cold.mean()
digits = int(np.ceil(np.log10(refits.gap.max())))
bk.verdict(
    "Q4",
    "answered" if refits.gap.max() < 1e-6 and warm < cold else "open",
    ours=f"""Over {len(refits)} arrivals, a refit from the last result differs from a fresh fit by
    less than $10^{{{digits}}}$, and takes {warm:.1f} Newton steps against {cold:.1f}.""",
    rule="Answered if refits equal fresh fits within $10^{-6}$, in fewer steps on average.",
)

# %% [markdown]
# The saving is modest, because Newton's method needs few steps from anywhere. Each refit still
# visits every compared pair, so with a large data set, add results in batches.
#
# ## The value of a game
#
# The expected squared error of the scores is about $\operatorname{Tr} L^+$. Taking the trace of
# {eq}`what-next-wire` shows that one game between $i$ and $j$ lowers it by
#
# $$
# \text{gain}_{ij} = \frac{c\,\lVert L^+ d\rVert^2}{1 + c\,\Omega_{ij}} .
# $$ (what-next-gain)
#
# The result $y$ has dropped out, so the gain is known before the game is played. Its two factors
# settle the opening question. The game must be close, or $c$ is tiny and the result tells us
# nothing. And its voltage $L^+d$ must be large at many items: a game across a weak link moves a
# whole side of the graph, while a game of one obscure item corrects that item alone.
# {cite:t}`osting2014` choose pairs on the same principle, from the Laplacian's spectrum; the
# factor $c$ is what makes our choice depend on the results so far.
#
# Here are two leagues of six. Within each, every pair has played ten games, and two games link the
# leagues. A newcomer has split two games with N4.

# %%
a, b = np.triu_indices(6, 1)
north, south = np.array([[f"{league}{i}" for i in range(1, 7)] for league in "NS"])
leagues = pr.Comparisons.from_counts(
    np.r_[north[a], south[a]], np.r_[north[b], south[b]], 6, 4
) + pr.Comparisons.from_counts(["N3", "New"], ["S3", "N4"], 1, 1)
batch = pr.suggest(pr.fit(leagues), n=6)
bk.table(batch, index=False)

# %% tags=["remove-input"]
crossing = batch.b.str.startswith("S") & ~batch.a.str.startswith("S")
assert crossing.all() and batch.gain.is_monotonic_decreasing and "New" in set(batch.a)

# %% [markdown]
# Every suggestion crosses between the leagues, and the newcomer is sent across too, which mends two
# weaknesses with one game. The gains fall down the list because `suggest` applies
# {eq}`what-next-wire` after each pick, as if that game had been played. That spreads a batch out,
# and no pair is repeated until every other has had a turn. If the data hold unconnected groups,
# their resistance is infinite, and the pairs that link them come first.
#
# One caution. The factor $c$ comes from fitted scores, and early on those are mostly noise. A lucky
# item is then paired only with other lucky items, and its luck is never put to the test. So before
# working out $c$, `suggest` looks at the *reliability* $V/(V + V_0)$, where $V$ is the variance of
# the fitted scores and $V_0$ is that of a typical item's error. Below 0.5 it takes every game to be
# even, above 0.8 it takes the fitted gaps in full, and in between it scales them. This is a rule of
# thumb, chosen on other simulations than those below. The third exercise shows the need for it.
#
# With the default fit, $L^+$ stands for the posterior covariance, including
# {ref}`the doubt about the schedule's levels <default-errors>`.
#
# ## How many comparisons does it save?
#
# We draw 40 scores uniformly over a span, and compare in batches of 100. One campaign draws its
# pairs uniformly at random. The other starts from the same first batch, and then asks `suggest`,
# which sees only the results. The measure is the number of comparisons that the guided campaign
# needs to reach the error that the random one has after 3,000. We call the question answered if,
# for a span of 15, the whole 95% interval of that number is below 1,000.
#
# A saving could come from a weakness of the estimator on random pairs, and not from the choice of
# pairs. So we score both campaigns by Firth's estimator as well as by the default.

# %% tags=["hide-input"]
CHECKPOINTS = [300, 500, 700, 1000, 1400, 2000, 3000]


def race(rng, spread):
    truth, shared_seed = rng.uniform(0, spread, 40), rng.integers(2**32)
    for policy, choose in {"Random pairs": None, "Suggested pairs": pr.suggest}.items():
        batches = list(islice(campaign(truth, 100, np.random.default_rng(shared_seed), choose), 30))
        for games in CHECKPOINTS:
            for method in ("auto", "firth"):
                fitted = pr.fit(batches[games // 100 - 1], method).strengths
                error = metrics.squared_error(fitted, truth) / 40
                yield {"policy": policy, "games": games, "method": method, "error": error}


races = {
    spread: simulate.repeat(partial(race, spread=spread), trials, (seed, spread))
    for spread in (15, 7, 3)
}

# %%
POLICIES = {"Random pairs": (bk.COLOURS[6], "s"), "Suggested pairs": (bk.COLOURS[3], "o")}

fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.7), sharey=True)
for ax, spread in zip(axes, (15, 3), strict=True):
    for policy, rows in races[spread].query("method == 'auto'").groupby("policy"):
        colour, marker = POLICIES[policy]
        curve = metrics.summarise(rows, "games", "error")
        bk.band(ax, curve.index, *curve.T.to_numpy(), color=colour, marker=marker, label=policy)
    ax.set(xscale="log", yscale="log", xlabel="Comparisons", title=f"Scores that span {spread}")
    ax.set_xticks([300, 1000, 3000], ["300", "1,000", "3,000"])
    ax.tick_params(axis="x", which="minor", labelbottom=False)
axes[0].set_ylabel("Squared error per item")
axes[1].legend()
bk.figure(
    fig,
    "what-next-race",
    caption=f"""Choosing pays when strengths are far apart (left), where most random games are
    foregone conclusions. When all games are fairly close (right), there is little to choose.
    Default fits. Means of {trials} trials, with 95% intervals.""",
    alt="Error against comparisons. On the left the suggested pairs lie far below the random ones; "
    "on the right the two curves nearly coincide.",
)


# %% tags=["hide-input"]
def games_to_match(rows):
    """Where the guided curve meets the random one's last error, with a bootstrap interval."""
    errors = rows.pivot(index="trial", columns=["policy", "games"], values="error")
    guided, target = errors["Suggested pairs"].to_numpy(), errors["Random pairs"][3000].to_numpy()

    def crossing(sample):
        # Past the last checkpoint, error is taken to fall as 1 / games.
        curve = np.minimum.accumulate(guided[sample].mean(axis=0))
        x, y = -np.log([*curve, curve[-1] / 2]), np.log([*CHECKPOINTS, 6000])
        return np.exp(np.interp(-np.log(target[sample].mean()), x, y))

    everyone = np.arange(len(target))
    interval = bootstrap((everyone,), crossing, n_resamples=999, method="percentile", rng=seed)
    return metrics.Interval(crossing(everyone), *interval.confidence_interval)


needed = {
    (spread, method): games_to_match(rows)
    for spread, results in races.items()
    for method, rows in results.groupby("method")
}
ideal = {spread: 3000 / best_saving(np.linspace(0, spread, 40)) for spread in races}
as_text = "{0:,.0f} ({1:,.0f} to {2:,.0f})".format
savings = pd.DataFrame(
    {
        "Span": list(races),
        "Default fit": [as_text(*needed[spread, "auto"]) for spread in races],
        "Firth's fit": [as_text(*needed[spread, "firth"]) for spread in races],
        "Large-sample limit": [f"{ideal[spread]:,.0f}" for spread in races],
    }
)
bk.table(savings, index=False)

# %% tags=["remove-input"]
wide = needed[15, "auto"]
assert ideal[15] < wide.value < 2000 and needed[15, "firth"].value < 2000
assert 2000 < needed[3, "auto"].value < 3300
bk.glue(trials=trials, share=wide.value / 3000, firth_share=needed[15, "firth"].value / 3000)
bk.glue(ideal_share=ideal[15] / 3000)

# %% [markdown]
# The table gives the guided comparisons that match 3,000 random ones, with 95% bootstrap intervals
# over {glue:text}`trials` trials. (A number above 3,000 is extrapolated.) Its last column is the
# same number when only $\operatorname{Tr} L^+$ counts, the scores are evenly spaced and known, and
# the games are spread in the best possible way. That is a convex problem, and `best_saving` solves
# it.
#
# With a span of 15 the guided campaign needs {glue:text}`share:.0%` of the comparisons, or
# {glue:text}`firth_share:.0%` under Firth's estimator. That is a real saving, but it does not meet
# our rule. Nor could any choice of pairs be expected to, since the large-sample limit is
# {glue:text}`ideal_share:.0%`.
#
# ## Finding the best item
#
# Often only the top matters. Give item $i$ an importance $u_i$, and measure the error as
# $\sum_i u_i (\varepsilon_i - \bar\varepsilon)^2$, where $\varepsilon = \hat s - s$ and
# $\bar\varepsilon$ is its weighted mean. The gain {eq}`what-next-gain` keeps its form, with that
# sum over $\varepsilon = L^+d$ in place of $\lVert L^+d \rVert^2$. With `top=K`, each of the best
# $K$ items has importance 1, and any other has twice the chance, under the normal approximation,
# that it is really above the last of them.
#
# These importances balance exploring against exploiting. An item keeps getting games while it is
# either near the top or poorly known, and drops out once it is neither. We try it on 20 items a
# quarter of a unit apart, so that the best barely beats the second.

# %% tags=["hide-input"]
SEARCH_POINTS = [100, 200, 400, 800, 1600, 3200, 6400]


def search(rng):
    truth = rng.permutation(20) / 4
    for policy, choose, batch, last in [
        ("Random pairs", None, 100, 6400),
        ("Suggested pairs", partial(pr.suggest, top=1), 10, 800),
    ]:
        for data in campaign(truth, batch, rng, choose):
            if (games := len(data.a)) in SEARCH_POINTS:
                found = pr.fit(data).scores.idxmax() == truth.argmax()
                yield {"policy": policy, "games": games, "found": float(found)}
            if games == last:
                break


searches = simulate.repeat(search, search_trials, (seed, 1))

# %%
fig, ax = plt.subplots()
found = metrics.summarise(searches, ["policy", "games"], "found").clip(0, 1)
for policy, label in ("Random pairs", "Random pairs"), ("Suggested pairs", "Suggested, top=1"):
    curve, (colour, marker) = found.loc[policy], POLICIES[policy]
    bk.band(ax, curve.index, *curve.T.to_numpy(), color=colour, marker=marker, label=label)
ax.set(
    xscale="log", xlabel="Comparisons", ylabel="Chance that the leader is the best", ylim=(0, 1.02)
)
ax.set_xticks(SEARCH_POINTS, [f"{games:,}" for games in SEARCH_POINTS])
ax.minorticks_off()
ax.legend(loc="lower right")
bk.figure(
    fig,
    "what-next-search",
    caption=f"""A campaign focused on the top, in batches of ten, finds the best of 20 items with a
    fraction of the comparisons. Shares of {search_trials} trials, with 95% intervals.""",
    alt="Two rising curves. The focused campaign's lies well to the left of the random one's.",
)

# %% tags=["hide-input"]
focused, random = found.value["Suggested pairs"], found.value["Random pairs"]
assert focused[[400, 800]].mean() > random[[400, 800]].mean()
bk.glue(focused=focused[800], random_same=random[800], random_last=random[6400])
bk.verdict(
    "Q5",
    "answered" if wide.upper < 1000 else "open",
    ours=f"""Adding the wire that most lowers the resistances matches 3,000 random comparisons with
    {as_text(*wide)} when scores span 15, or {as_text(*needed[15, "firth"])} if both are fitted by
    Firth's method. It takes {needed[3, "auto"].value:,.0f}, and so saves little or nothing,
    when they span 3.""",
    rule="""Answered if, for a span of 15 and the default fit, the 95% interval of the comparisons
    needed lies below 1,000.""",
)

# %% [markdown]
# After 800 comparisons the focused campaign has the right leader in {glue:text}`focused:.0%` of
# trials, and the random one in {glue:text}`random_same:.0%`. Eight times as many random comparisons
# bring that to {glue:text}`random_last:.0%`.
#
# ## Recap
#
# - A new result moves the scores by its surprise times the voltages $L^+d$. Refitting from the last
#   ranking gives the same answer as a fresh fit.
# - A game is worth most when it is close and when its voltage reaches many items.
# - When strengths are far apart, choosing saves about half of the comparisons. When they are
#   close it saves little or nothing.
# - Weighting items by their chance of being at the top turns the same rule into a search for the
#   best.
#
# {doc}`The last chapter <your_data>` runs all of this on a file of yours.
#
# ## Exercises
#
# **1.** Two items have played $k$ even games. What is the gain of one more?
#
# :::{dropdown} Solution
# Here $c = 1/4$ and $\Omega = 4/k$. The voltages are $\pm\Omega/2$, so
# $\lVert L^+d\rVert^2 = 8/k^2$, and the gain is $2/(k(k+1))$. That is $2/k - 2/(k+1)$, as it must
# be, since $\operatorname{Tr} L^+ = 2/k$.
# :::
#
# **2.** Show that when a fixed number $N$ of games is spread in the best way, every pair that is
# used has the same value of $c\,\lVert L^+d\rVert^2$, and find that value.
#
# :::{dropdown} Solution
# The derivative of $\operatorname{Tr} L^+$ in a pair's number of games $k_e$ is
# $-c\,\lVert L^+d\rVert^2$, with $c$ the conductance of one game. If two used pairs differed,
# moving games from one to the other would help. Summing $k_e\,c\,d^\top L^+L^+d$ over pairs gives
# $\operatorname{Tr}(L^+LL^+) = \operatorname{Tr} L^+$, so the common value is
# $\operatorname{Tr} L^+/N$. `best_saving` stops when no pair exceeds it by more than 1%.
# :::
#
# **3.** Forty items are exactly equal, so no pair is closer than another. Can pairing by the fitted
# scores do harm? Pair neighbours in the ranking, as a Swiss tournament does, and compare after 500
# games.


# %% tags=["solution"]
def neighbours(ranking, batch):
    order = ranking.scores.sort_values().index
    return pd.DataFrame({"a": np.resize(order[:-1], batch), "b": np.resize(order[1:], batch)})


def equal_items(rng):
    for policy, choose in {"Random": None, "Suggested": pr.suggest, "Swiss": neighbours}.items():
        data = next(islice(campaign(np.zeros(40), 100, rng, choose), 4, None))
        yield {"pairs": policy, "squared error": pr.fit(data, "smoothed").strengths.var()}


harm = metrics.summarise(simulate.repeat(equal_items, trials, (seed, 2)), "pairs", "squared error")
assert harm.value["Swiss"] > 2 * harm.value["Random"] > 2 * harm.value["Suggested"] / 1.2
print(f"It does. Smoothed MLE's squared error per item, over {trials} trials, with 95% intervals:")
bk.table(harm.rename(columns={"value": "error"}))
