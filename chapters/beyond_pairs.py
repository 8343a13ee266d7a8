# %% [markdown]
# # Beyond plain pairs
#
# A judge ranks three wines: A, then B, then C. That tells us that A beat B, A beat C and B beat C.
# May we enter it as three games? The scores would come out about right, but we would be too sure of
# them, because one lucky glass of A wins two of those games at once.
#
# So far every pair has played $k$ independent games, each won or lost. {cite:t}`hendrickx2023` ends
# by sketching how weighted least squares (WLS) should extend to unequal numbers of games, ties,
# choices among three, other links and dependent results. This chapter works out each one, and tests
# it beside its likelihood counterpart and beside the shortcut that one is tempted to take.

# %% tags=["parameters"]
seed = 0
trials = 300

# %% tags=["hide-input"]
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import bookkit as bk
import pairrank as pr
from pairrank.experiments import gallery, metrics, scenarios, simulate

N = 12
GAMES = [3, 30, 300]
BOTH = ("wls", "smoothed")
SHORTCUT = {"color": "#555555", "marker": "X", "linestyle": "--"}


def assess(fits, truth, **labels):
    """A row for each fit: its squared error per item, and its intervals' coverage."""
    for method, ranking in fits.items():
        miss = ranking.strengths - truth
        covered = np.abs(miss) < ranking.covariance.margins()
        yield labels | {
            "method": method,
            "error": np.mean(miss**2),
            "covered": 100 * covered.mean(),
        }


def draw(results, looks):
    """Error and coverage against k, with a line for each method in `looks`."""
    fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.7))
    axes[1].axhline(95, color="black", linewidth=0.8)
    for ax, column in zip(axes, ("error", "covered"), strict=True):
        summary = metrics.summarise(results, ["method", "k"], column)
        for method, look in looks.items():
            rows = summary.xs(method)
            bk.band(ax, rows.index, *rows.to_numpy().T, **look)
        ax.set(xscale="log", xlabel="Repeats, $k$")
        ax.set_xticks(rows.index, rows.index)
        ax.tick_params(axis="x", which="minor", bottom=False)
    axes[0].set(yscale="log", ylabel="Squared error per item")
    axes[0].yaxis.set_major_formatter("{x:g}")
    axes[1].set(ylabel="Coverage (%)")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(looks))
    return fig


def looks(likelihood, shortcut):
    return {
        "smoothed": bk.style("smoothed", label=likelihood),
        "wls": bk.style("wls"),
        "shortcut": SHORTCUT | {"label": shortcut},
    }


def at_most_games(results):
    """Each method's error and coverage at the largest k, and its error over the likelihood's."""
    means = (
        results[results["k"] == results["k"].max()].groupby("method")[["error", "covered"]].mean()
    )
    return means.assign(ratio=means["error"] / means["error"].get("smoothed", np.nan))


def extends(means):
    return abs(means.ratio["wls"] - 1) < 0.1 and 92 < means.covered["wls"] < 98


def in_words(means):
    ratio, covered = means.ratio["wls"], means.covered["wls"]
    return f"{ratio:.2f} times the likelihood's error and {covered:.0f}% coverage"


RULE = "WLS is within 10% of the likelihood's squared error at $k$ = 300, and covers 92% to 98%"

# %% [markdown]
# ## One recipe
#
# WLS on pairs took three steps, and none of them needs pairs.
#
# 1. Find *targets* $y$: functions of the counts that tend to something linear in the scores,
#    $y \to X s$. For pairs, $y = \log R$ and $X = B^\top$.
# 2. Find their covariance $\Sigma$, to first order, and estimate it from the counts.
# 3. Minimise $(y - Xs)^\top \Sigma^{-1} (y - Xs)$. The result has the covariance
#    $(X^\top \Sigma^{-1} X)^+$.
#
# This is generalised least squares. Most of our targets are differences of log counts, and one
# lemma gives all of their covariances.
#
# :::{prf:lemma} Log counts act as if independent
# :label: beyond-log-counts
#
# Let $N_1, \dots, N_r$ count the outcomes of $k$ independent trials with the probabilities
# $p_1, \dots, p_r$. If the entries of $u$ sum to zero, and so do those of $u'$, then to first order
#
# $$
# \begin{aligned}
# &\operatorname{Cov}(u^\top \log N,\ u'^\top \log N) \\
# &\quad = \sum_i \frac{u_i u'_i}{k p_i}.
# \end{aligned}
# $$
# :::
#
# :::{prf:proof}
# The counts have the covariances $k (p_i \delta_{ij} - p_i p_j)$, and $\log N_i$ moves by
# $(N_i - k p_i) / (k p_i)$. So the logarithms have the covariances $\delta_{ij}/(k p_i) - 1/k$. The
# constant $-1/k$ cancels from any combination whose coefficients sum to zero.
# :::
#
# For a pair, $u = u' = (1, -1)$ gives $1/(kp) + 1/(k(1-p))$, the familiar variance of $\log R$. In
# practice we put the observed $N_i$ for $k p_i$, and a half for a count of zero.
#
# **The test.** With many games nothing beats maximum likelihood, so that is the yardstick. We use
# it in the form of {ref}`smoothed MLE <few-smoothed>`, which stays finite with few games. An
# extension *holds* if, at $k = 300$, WLS is within 10% of the likelihood's squared error and its
# 95% intervals cover the true scores 92% to 98% of the time. Each experiment has 12 items, with
# weights log-uniform on $[1, 8]$, and all methods see the same draws.
#
# ## Unequal numbers of games
#
# Nothing in the recipe asked for equal $k$. A pair with $k_e$ games has the conductance
# $c_e = k_e\, p_e (1 - p_e)$, as $k_e$ resistors in parallel should. Here each pair of a complete
# graph plays $k$ times a factor of 1, 10 or 100, drawn at random. The shortcut is to take each
# pair's share of wins and forget how many games lay behind it, as if all had played the mean number
# ({numref}`beyond-unequal`).


# %%
def unequal_trial(rng):
    graph, truth = gallery.complete(N), simulate.scores(N, 8, rng)
    factor = rng.choice([1, 10, 100], len(graph.a))
    for k in GAMES:
        data = simulate.comparisons(graph, truth, k * factor, rng)
        level = factor.mean() / factor
        wins_a, wins_b = level * data.wins_a, level * data.wins_b
        fits = {m: pr.fit(data, m) for m in BOTH}
        fits["shortcut"] = pr.fit(replace(data, wins_a=wins_a, wins_b=wins_b), "smoothed")
        yield from assess(fits, truth, k=k)


unequal = simulate.repeat(unequal_trial, trials, (seed, 1))

# %%
bk.figure(
    draw(unequal, looks("Likelihood", "Counts ignored")),
    "beyond-unequal",
    caption=f"""Pairs play $k$, $10k$ or $100k$ games. WLS matches the likelihood throughout.
    Ignoring the counts lets the noisiest pairs spoil the rest. Means of {trials} trials, with 95%
    intervals.""",
    alt="Two curves coincide. The third has many times their error, and far lower coverage.",
)

# %% tags=["remove-input"]
means = at_most_games(unequal)
assert means.ratio["shortcut"] > 5
bk.verdict(
    "W17",
    "holds" if extends(means) else "does not hold",
    ours=f"""With counts that differ a hundredfold, WLS has {in_words(means)}. Ignoring the counts
    multiplies the error by {means.ratio["shortcut"]:.0f}.""",
    rule=f"Holds if {RULE}.",
)

# %% [markdown]
# (beyond-ties)=
# ## Ties
#
# We met the model of {cite:t}`davidson1970` in {eq}`season-davidson`. In terms of weights, a win, a
# tie and a loss have chances in the ratio
#
# $$
# w_i \;:\; \nu \sqrt{w_i w_j} \;:\; w_j ,
# $$
#
# so ties are likeliest between equals, and $\nu$ says how common they are. A pair with $T$ ties now
# has three counts, and gives two targets:
#
# $$
# \begin{aligned}
# y_1 &= \log \frac{W_{ij}}{W_{ji}} \to s_i - s_j, \\
# y_2 &= \log \frac{T}{\sqrt{W_{ij} W_{ji}}} \to \log \nu .
# \end{aligned}
# $$
#
# They share the wins, so they are correlated. {prf:ref}`beyond-log-counts`, with the coefficients
# $(1, -1, 0)$ and $(-\tfrac12, -\tfrac12, 1)$ on $(W_{ij}, W_{ji}, T)$, gives
#
# $$
# \Sigma_e = \begin{pmatrix}
# \frac{1}{W_{ij}} + \frac{1}{W_{ji}} & \frac{1}{2W_{ji}} - \frac{1}{2W_{ij}} \\[1ex]
# \frac{1}{2W_{ji}} - \frac{1}{2W_{ij}} & \frac{1}{4W_{ij}} + \frac{1}{4W_{ji}} + \frac{1}{T}
# \end{pmatrix}.
# $$
#
# The correlation is useful: a pair that ties less often than others is probably a mismatch. The
# normal equations are a Laplacian with one more row and column, for $\log \nu$, which costs one
# more solve. The shortcut is to count a tie as half a win for each side, as `fit` does unless told
# otherwise.


# %%
def ties_trial(rng):
    graph, truth = gallery.erdos_renyi(N, 6, rng), simulate.scores(N, 8, rng)
    for k in GAMES:
        data = scenarios.with_ties(graph, truth, k, 0.8, rng)
        fits = {m: pr.fit(data, m, ties="davidson") for m in BOTH}
        fits["shortcut"] = pr.fit(data, "wls", ties="half")
        tie = np.exp(fits["wls"].estimate.parameters[-1])
        slope = fits["shortcut"].strengths @ truth / (truth @ truth)
        yield from assess(fits, truth, k=k, tie=tie, slope=slope)


ties = simulate.repeat(ties_trial, trials, (seed, 2))

# %%
bk.figure(
    draw(ties, looks("Davidson's likelihood", "Half a win each")),
    "beyond-tied",
    caption=rf"""Ties from Davidson's model with $\nu = 0.8$. Half wins measure the scores on
    another scale, so their distance from Davidson's scores stops falling. Means of {trials} trials,
    with 95% intervals.""",
    alt="Two curves fall together and cover 95%. The third levels off, and its coverage collapses.",
)
tied = at_most_games(ties)
last = ties.query("k == 300")
assert abs(last["tie"].mean() - 0.8) < 0.02 and abs(last["slope"].mean() - 2 / 2.8) < 0.04
bk.glue(tie=last["tie"].mean(), slope=last["slope"].mean())

# %% [markdown]
# At $k = 300$, WLS finds $\nu$ to be {glue:text}`tie:.3f` on average. Half wins give scores that
# are {glue:text}`slope:.2f` times Davidson's, so they look poor in {numref}`beyond-tied`. But this
# is mostly a change of units (Exercise 1). Half wins describe the expected share of the points, and
# Davidson's scores describe the odds in a game that is not tied. Use Davidson's model when you need
# the chance of a tie.
#
# (beyond-orders)=
# ## The best of three
#
# Shown the items $i$, $j$ and $l$, a judge picks $i$ with probability $w_i / (w_i + w_j + w_l)$
# {cite:p}`luce1959`. After $k$ such choices, $\log(N_i / N_j)$ still tends to $s_i - s_j$. Two of
# these ratios determine the third, and they share a count, so their covariance is not diagonal:
#
# $$
# \begin{aligned}
# y &= \begin{pmatrix} \log (N_i / N_l) \\ \log (N_j / N_l) \end{pmatrix}, \\
# \Sigma &= \begin{pmatrix} 1/N_i + 1/N_l & 1/N_l \\ 1/N_l & 1/N_j + 1/N_l \end{pmatrix}.
# \end{aligned}
# $$
#
# The talk warns of such matrices. They seem to rule out one resistor for each pair, but the
# circuit survives.
#
# :::{prf:proposition} A choice is a small circuit
# :label: beyond-star-mesh
#
# For $k$ choices from one set, of any size, generalised least squares is the same as WLS on all the
# pairs of the set, with the targets $\log(N_i/N_j)$ and the conductances $N_i N_j / k$.
# :::
#
# :::{prf:proof}
# By {prf:ref}`beyond-log-counts` we may treat each $\log N_i$ as an independent measurement of
# $s_i + t$, with the variance $1/N_i$, where $t$ is an unknown constant of the set. With
# $r_i = \log N_i - s_i$, the sum of squares is $\sum_i N_i (r_i - t)^2$. The best $t$ is the
# weighted mean of the $r_i$, and what is left is
# $\sum_{i<j} (N_i N_j / k)(r_i - r_j)^2$.
# :::
#
# An electrician would say that we wired each item to a hub $t$ with the conductance $N_i$, and then
# replaced that star by the equivalent mesh. Had $i$ and $j$ played $N_i + N_j$ games by themselves,
# their conductance would be $N_i N_j / (N_i + N_j)$. So the shortcut of entering a choice as two
# wins overstates the information, by a half when the three are equal.
#
# ## Rankings of three
#
# In the model of {cite:t}`plackett1975` and Luce, a ranking is a run of choices: the best of all,
# then the best of the rest. Given who was left, the second choice is independent of the first. So
# we count the winners from each set that occurred at any stage, and add up those sets' circuits.
# This works for orders of any length. `Orders` holds both kinds of data: a shared last place means
# that the order there is unknown, and {ref}`any other place <votes-richer>` may be shared too.

# %%
tasting = pr.Orders.from_places(
    contest=["Monday"] * 3 + ["Tuesday"] * 3,
    place=[1, 2, 3, 1, 2, 2],  # a full ranking, and then a best of three
    item=["A", "B", "C", "B", "A", "C"],
)
bk.table(pr.fit(tasting).table()[["item", "score", "se"]], index=False)

# %% [markdown]
# In the experiment, twelve overlapping triples are each judged $k$ times. The shortcut fits the
# wins that each result implies, as if they were separate games.

# %%
triples = (np.arange(N)[:, None] + [0, 1, 4]) % N


def orders_trial(rng):
    truth = simulate.scores(N, 8, rng)
    for placed in (1, 2):
        for k in GAMES:
            data = scenarios.orders(triples, truth, k, placed, rng)
            fits = {m: pr.fit(data, m) for m in BOTH}
            fits["shortcut"] = pr.fit(data.as_pairs(), "wls")
            yield from assess(fits, truth, k=k, placed=placed)


contests = simulate.repeat(orders_trial, trials, (seed, 3))

# %%
bk.figure(
    draw(contests.query("placed == 1"), looks("Luce's likelihood", "As separate pairs")),
    "beyond-best",
    caption=f"""The best of three. Separate pairs give nearly the same scores, with intervals that
    are too narrow once $k$ is large. Means of {trials} trials, with 95% intervals.""",
    alt="Three error curves nearly coincide. Coverage settles at 95% for two, and lower for one.",
)

# %%
bk.figure(
    draw(contests.query("placed == 2"), looks("Plackett-Luce likelihood", "As separate pairs")),
    "beyond-ranked",
    caption=f"""Rankings of three. The error is about half that of the best of three, and separate
    pairs are again too sure of themselves. Means of {trials} trials, with 95% intervals.""",
    alt="Three error curves meet. Coverage settles at 95% for two, and a little lower for one.",
)

# %% tags=["remove-input"]
best, ranked = (at_most_games(contests[contests["placed"] == placed]) for placed in (1, 2))
assert all(m.covered["shortcut"] < m.covered["wls"] - 1.5 for m in (best, ranked))
assert 0.4 < ranked.error["wls"] / best.error["wls"] < 0.65
bk.glue(best_cover=best.covered["shortcut"], ranked_cover=ranked.covered["shortcut"])
passed = sum(map(extends, (best, ranked, tied)))
bk.verdict(
    "W19",
    "holds" if passed == 3 else "holds in part" if passed else "does not hold",
    ours=f"""For the best of three, WLS has {in_words(best)}. For rankings it has
    {in_words(ranked)}. For ties it has {in_words(tied)}.""",
    rule=f"Holds if, for each of the three, {RULE}.",
)

# %% [markdown]
# That answers the opening question. At $k = 300$, the shortcut's 95% intervals cover
# {glue:text}`ranked_cover:.0f`% for rankings of three ({numref}`beyond-ranked`), and
# {glue:text}`best_cover:.0f`% for the best of three ({numref}`beyond-best`). It gets worse as the
# sets grow (Exercise 2).
#
# WLS has a limit here that the likelihood does not. It needs each *set* to recur many times. In a
# season of races with forty drivers no set recurs, every count is 0 or 1, and WLS flattens the
# scores as it does with {doc}`one game a pair <few_comparisons>`. Use the default for such data.
#
# (beyond-links)=
# ## Other links
#
# Let $i$ beat $j$ with probability $f(s_i - s_j)$, for an increasing $f$ with
# $f(-z) = 1 - f(z)$. Our model has $f(z) = 1/(1 + e^{-z})$; the slide drops that minus sign. The
# model of {cite:t}`thurstone1927` has the normal distribution function $\Phi$, and is called
# probit.
#
# To get a target, invert the link at the observed share of wins $\hat p$. That share has the
# variance $p(1 - p)/k$, and inverting divides its error by the slope of $f$. So
#
# $$
# y_e = f^{-1}(\hat p_e), \qquad c_e = \frac{k_e\, f'(y_e)^2}{\hat p_e (1 - \hat p_e)} .
# $$
#
# For the logistic link $f' = p(1 - p)$, and we are back at $k\,p(1 - p)$. For any link, $c_e$
# estimates the pair's Fisher information, so WLS is as good as the likelihood when $k$ is large.
# That argument needs only a smooth $f$ with a positive slope. The talk's condition, that $\log f$
# is concave, does another job: it makes the log-likelihood concave, so that it has no false peaks.
#
# The shortcut is to fit the logistic model to probit data. Its scores are in other units, so we
# divide them by $4\Phi'(0) \approx 1.6$, which makes the two links agree for close pairs
# ({numref}`beyond-probit`).


# %%
def probit_trial(rng):
    graph, truth = gallery.erdos_renyi(N, 6, rng), simulate.scores(N, 8, rng)
    for k in GAMES:
        data = scenarios.with_link(graph, truth, k, "probit", rng)
        fits = {m: pr.fit(data, m, link="probit") for m in BOTH}
        yield from assess(fits, truth, k=k)
        unit = 4 * stats.norm.pdf(0)
        for row in assess({"shortcut": pr.fit(data, "wls")}, unit * truth, k=k):
            yield row | {"error": row["error"] / unit**2}


probit = simulate.repeat(probit_trial, trials, (seed, 4))

# %%
bk.figure(
    draw(probit, looks("Probit likelihood", "Logistic link")),
    "beyond-probit",
    caption=f"""Results from the probit model. The wrong link does no harm with few games, and shows
    only when there are enough to tell the two curves apart. Means of {trials} trials, with 95%
    intervals.""",
    alt="Three error curves fall together, until the logistic one parts from them at 300 games.",
)

# %% tags=["remove-input"]
means = at_most_games(probit)
assert means.ratio["shortcut"] > 1.3
bk.verdict(
    "W20",
    "holds" if extends(means) else "does not hold",
    ours=f"With the probit link, WLS has {in_words(means)}. The slide's $f$ has the wrong sign.",
    rule=f"Holds if, with the probit link, {RULE}.",
)

# %% [markdown]
# (beyond-dependence)=
# ## Dependent results
#
# The talk expects that bounded dependence is harmless, and that persistent dependence calls for
# other variances. We build one example of each.
#
# ### Streaks
#
# Suppose that each game simply repeats the pair's last result with probability $\rho$, and is
# otherwise played afresh. Every game keeps its chance $p$, but games $t$ apart have the correlation
# $\rho^t$. Summing over all pairs of games, for large $k$,
#
# $$
# \frac{\operatorname{Var}(W_{ij})}{k\,p(1 - p)} \approx 1 + 2\sum_{t \ge 1} \rho^t
# = \frac{1 + \rho}{1 - \rho}.
# $$
#
# Every resistance grows by the same factor, which is 3 for $\rho = 1/2$. So the weights are still
# in the right proportions, and the error still falls like $1/k$. But the error bars are too short
# by $\sqrt 3$. Declaring each pair a *cluster* mends that, by estimating the variances from the
# residuals; {doc}`votes` has the details. We call the dependence harmless if the error at
# $k = 300$ is within 20% of three times that of independent games ({numref}`beyond-streaks`).


# %%
def streaks_trial(rng):
    graph, truth = gallery.complete(N), simulate.scores(N, 8, rng)
    for k in GAMES:
        data = scenarios.with_streaks(graph, truth, k, 0.5, rng)
        independent = simulate.comparisons(graph, truth, k, rng)
        fits = {
            "independent": pr.fit(independent, "wls"),
            "plain": pr.fit(replace(data, clusters=()), "wls"),
            "clustered": pr.fit(data, "wls"),
        }
        yield from assess(fits, truth, k=k)


streaks = simulate.repeat(streaks_trial, trials, (seed, 5))

# %%
PLAIN = SHORTCUT | {"label": "Plain WLS"}
CLUSTERED = bk.style("wls", label="WLS with clusters")
INDEPENDENT = {"label": "No streaks", "color": bk.COLOURS[3], "marker": "s"}
bk.figure(
    draw(streaks, {"independent": INDEPENDENT, "clustered": CLUSTERED, "plain": PLAIN}),
    "beyond-streaks",
    caption=rf"""Streaks with $\rho = 1/2$ cost a constant factor. Clusters leave the scores as they
    are, and repair the intervals. Means of {trials} trials, with 95% intervals.""",
    alt="""Two falling error curves, a constant factor apart from 30 games on. Coverage is near
    75% for plain WLS, and near 95% with clusters or without streaks.""",
)
streaky = at_most_games(streaks)
inflation = streaky.error["plain"] / streaky.error["independent"]
assert streaky.covered["plain"] < 82 and streaky.covered["clustered"] > 91

# %% [markdown]
# ### Lasting tastes
#
# Now let judges have tastes. Judge $g$ sees item $i$ as $s_i + u_{gi}$, where the $u_{gi}$ are
# independent with the variance $\omega^2$, and stay with the judge. Repeating a comparison then
# teaches us that judge's taste ever more exactly, and no more about the item. Keep each judge's
# pairs as separate edges, with the incidence matrix $B_g$. Their log ratios tend to
# $B_g^\top (s + u_g)$, so their covariance is
#
# $$
# \Sigma_g = C_g^{-1} + \omega^2 B_g^\top B_g .
# $$
#
# The second term does not shrink with $k$, and it is not diagonal. Two pairs that share an item
# have the covariance $\pm\omega^2$. For one judge who compares $(1,2)$, $(1,3)$ and $(2,3)$ very
# many times, we predict and then simulate $\Sigma_g / \omega^2$:

# %%
rng = np.random.default_rng((seed, 6))
judges = 20_000
same_three = np.tile([0, 1, 2], (judges, 1))
scores = np.array([0.5, 0, -0.5])
judged = scenarios.with_tastes(same_three, scores, 100_000, 0.5, rng)
log_ratios = np.log(judged.wins_a / judged.wins_b).reshape(judges, 3)
simulated = np.cov(log_ratios.T) / 0.5**2

incidence = np.array([[1, 1, 0], [-1, 0, 1], [0, -1, -1]])
predicted = incidence.T @ incidence

# %% tags=["remove-input"]
assert np.abs(simulated - predicted).max() < 0.12
pairs = ["(1,2)", "(1,3)", "(2,3)"]
entries = [
    [f"{p} ({s:.2f})" for p, s in zip(*rows, strict=True)]
    for rows in zip(predicted, simulated, strict=True)
]
bk.table(pd.DataFrame(entries, pairs, pairs).rename_axis("Pair"))
bk.glue(judges=judges, entry_error=predicted.max() * np.sqrt(2 / judges))

# %% [markdown]
# The values in brackets come from {glue:text}`judges:,` simulated judges, and each has a standard
# error of at most {glue:text}`entry_error:.2f`.
#
# Once more the awkward covariance is a circuit. Give each judge a private copy of each item, with
# the score $s_i + u_{gi}$. The judge's games are between the copies, and are independent. A wire of
# resistance $\omega^2$ ties each copy to the real item. Plain WLS on this larger graph is
# generalised least squares with $\Sigma_g$, and as for {ref}`a prior <few-priors>`, a wire is just
# an even record, of $4/\omega^2$ games.


# %%
def wired(data, spread):
    """The games between each judge's copies, and wires to the real items."""
    offset = N * (data.cluster.codes.astype(int) + 1)
    a, b = data.a + offset, data.b + offset
    copies, even = np.union1d(a, b), 2 / spread**2
    games = pr.Comparisons.from_counts(a, b, data.wins_a, data.wins_b)
    return games + pr.Comparisons.from_counts(copies, copies % N, even, even)


# %% [markdown]
# In the experiment each of our twelve triples has three judges, with $\omega = 1/2$ taken as known.
# One of the three is keen, and does $10k$ comparisons of each pair where the others do $k$. The
# talk's claim holds if, at $k = 300$, plain intervals cover less than half of the time, while the
# adapted variances lower the error and cover 92% to 98%.

# %% tags=["hide-input"]
panels, keenness = np.tile(triples, (3, 1)), np.repeat([10, 1, 1], N)


def tastes_trial(rng):
    truth = simulate.scores(N, 8, rng)
    for k in GAMES:
        data = scenarios.with_tastes(panels, truth, k * keenness, 0.5, rng)
        yield from assess({"plain": pr.fit(replace(data, clusters=()), "wls")}, truth, k=k)
        enlarged, centre = wired(data, 0.5), np.eye(N) - 1 / N
        for method in BOTH:
            ranking = pr.fit(enlarged, method)
            miss = centre @ ranking.strengths[:N] - truth
            se = np.sqrt(np.diag(centre @ ranking.covariance.matrix[:N, :N] @ centre))
            covered = 100 * np.mean(np.abs(miss) < 1.96 * se)
            yield {"k": k, "method": method, "error": np.mean(miss**2), "covered": covered}


tastes = simulate.repeat(tastes_trial, trials, (seed, 7))

# %%
fig = draw(
    tastes,
    {
        "smoothed": bk.style("smoothed", label="Likelihood with wires"),
        "wls": bk.style("wls", label="WLS with wires"),
        "plain": PLAIN,
    },
)
fig.axes[0].set(yscale="linear", ylim=(0, None))
bk.figure(
    fig,
    "beyond-tastes",
    caption=f"""Judges with lasting tastes. No method's error goes to zero. Plain WLS listens too
    much to the keen judges, and grows ever surer of their tastes. Means of {trials} trials, with
    95% intervals.""",
    alt="""Three nearly level error curves, with plain WLS at twice the others. Its coverage falls
    towards zero, while theirs stays at 95%.""",
)

# %% tags=["remove-input"]
lasting = at_most_games(tastes)
harmless = abs(inflation / 3 - 1) < 0.2
adapted = (
    lasting.covered["plain"] < 50
    and lasting.error["wls"] < lasting.error["plain"]
    and 92 < lasting.covered["wls"] < 98
)
bk.verdict(
    "W18",
    ["does not hold", "holds in part", "holds"][int(harmless) + int(adapted)],
    ours=f"""Streaks multiply the error by {inflation:.1f}, against a predicted 3, though plain
    intervals then cover only {streaky.covered["plain"]:.0f}%. With lasting tastes they cover
    {lasting.covered["plain"]:.0f}%. Adapted variances cover {lasting.covered["wls"]:.0f}%, and
    divide the error by {lasting.error["plain"] / lasting.error["wls"]:.1f}.""",
    rule="""Holds if, at $k$ = 300, streaks multiply the error by 3, give or take 20%; and if with
    lasting tastes plain intervals cover under 50%, while adapted variances lower the error and
    cover 92% to 98%.""",
)

# %% [markdown]
# The remedy for lasting tastes is more judges, and not more games ({numref}`beyond-tastes`). If you
# do not know $\omega$, pass the judge as the `cluster`. That leaves the scores as they are, and
# widens the intervals.
#
# ## Recap
#
# Each extension finds targets that are linear in the scores, and weights them by their inverse
# covariance. Each turns out to be a circuit again, so one solver serves them all.
#
# | Data | Target | Circuit | In `pairrank` |
# |---|---|---|---|
# | Unequal $k$ | $\log R$ | Conductance in proportion to $k_e$ | Always |
# | Ties | $\log R$, and one for $\log \nu$ | One more unknown | `ties="davidson"` |
# | Choices and rankings | $\log(N_i/N_j)$ | A mesh for each set | `Orders` |
# | Another link | $f^{-1}(\hat p)$ | Other conductances | `link="probit"` |
# | Streaks | $\log R$ | All resistances scaled | `cluster` |
# | Lasting tastes | $\log R$, by judge | A copy of the items for each judge | `cluster`, or wires |
#
# With many repeats, WLS matches the likelihood. With few, it pulls the scores together, just as for
# plain pairs. That happened to help in several of these small, close fields, and
# {ref}`the map <few-map>` shows when it does not. One claim of the talk remains: that a circuit can
# be solved in {doc}`near-linear time <solver>`.
#
# ## Exercises
#
# **1.** Under Davidson's model, two close items have the gap $\Delta$. What gap do half wins find?
#
# :::{dropdown} Solution
# The ratio of the points is $(e^{\Delta/2} + \nu/2)/(e^{-\Delta/2} + \nu/2)$. For small $\Delta$
# its logarithm is $\Delta / (1 + \nu/2)$. With $\nu = 0.8$ that is $0.71\,\Delta$, close to the
# factor that we measured.
# :::
#
# **2.** A judge picks the best of $r$ equal items, and we enter this as $r - 1$ wins. By how much
# do we overstate the information? What do 95% intervals cover when $r = 10$?
#
# :::{dropdown} Solution
# Each $N_i$ is about $k/r$. The right conductance is $k/r^2$, and separate pairs claim $k/(2r)$,
# which is $r/2$ times too much. For $r = 10$ the intervals reach $1.96/\sqrt5 = 0.88$ true standard
# errors each way, and cover 62%.
# :::
#
# **3.** Among three equal items, how much more does a full ranking tell us than the best of three?
#
# :::{dropdown} Solution
# The first choice gives each pair the conductance $k/9$. A given pair is left for the second choice
# a third of the time, which adds $(k/3)/4$. The total is $7k/36$, or $7/4$ times as much. Separate
# pairs would claim $9k/36$.
# :::
#
# **4.** One judge with lasting tastes compares two items $k$ times. If the two look equal to that
# judge, at which $k$ do the tastes make up half of the variance of the gap?
#
# :::{dropdown} Solution
# The path from one item to the other has three resistors in series: $\omega^2$, $4/k$ and
# $\omega^2$. The two parts are equal at $k = 2/\omega^2$, which is 8 games for $\omega = 1/2$.
# Beyond that, no number of games can even halve the variance.
# :::
