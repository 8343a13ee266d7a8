# %% [markdown]
# # When games are few
#
# Two strangers play one game, and Ash beats Birch. What odds would you give on Ash in a second
# game? Maximum likelihood says that Ash is certain to win. The talk's weighted least squares (WLS)
# says two to one. Neither answer comes from the theory of the last chapters, which needs many games
# for each pair. Yet one or two games a pair is what most data offer, and {cite:t}`hendrickx2023`
# leaves two questions open: what happens then, and how can prior knowledge help?
#
# Any finite answer *shrinks* the scores toward each other, so the question is how much to shrink.
# This chapter finds out how much WLS does, and then derives the two usual remedies: pseudo-counts,
# which we call virtual games, and a Gaussian prior. Each has a weakness, and
# {doc}`the next chapter <default>` builds the library's default to avoid both.
#
# We count the talk's question about priors as answered if a prior fits into its circuit, and if,
# with a learned width, it beats both WLS and virtual games on a sparse graph of close items.

# %% tags=["parameters"]
seed = 0
trials = 80

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import bookkit as bk
import pairrank as pr
from pairrank.experiments import gallery, metrics, simulate

NAMES = {method: look.label for method, look in bk.METHODS.items()}


def fit(data, method, **options):
    """As `pr.fit`, where "prior" stands for a Gaussian prior of learned width."""
    if method == "prior":
        return pr.fit(data, "smoothed", prior="learn", **options)
    return pr.fit(data, method, **options)


def assess(data, truth, methods, **labels):
    """A row for each method: its squared error per item, WLS's, and its intervals' coverage."""
    fits = {method: fit(data, method) for method in methods}
    misses = {method: ranking.strengths - truth for method, ranking in fits.items()}
    for method, miss in misses.items():
        yield labels | {
            "method": method,
            "error": np.mean(miss**2),
            "wls": np.mean(misses["wls"] ** 2),
            "covered": 100 * np.mean(np.abs(miss) < fits[method].margins.to_numpy()),
        }


# %% [markdown]
# ## WLS shrinks too much among many opponents
#
# With one game, every pair's record is 1–0. WLS replaces the zero by a half, so every log ratio is
# $\pm\log 2$, however lopsided the true odds. If the true gap is $\Delta$, the stronger item wins
# with probability $p = \sigma(\Delta)$, and the log ratio has the mean
#
# $$
# \begin{aligned}
# (2p - 1) \log 2 &= \log 2 \cdot \tanh(\Delta/2) \\
# &\approx 0.35\, \Delta .
# \end{aligned}
# $$
#
# So WLS aims at about a third of a small gap, and at less of a large one. More opponents do not
# help, since they average away the noise and leave this bias. {numref}`few-flattened` shows 100
# items, each of which plays one game against about 60 others.

# %%
rng = np.random.default_rng((seed, 0))
truth = simulate.scores(100, 20, rng)
data = simulate.comparisons(gallery.erdos_renyi(100, 60, rng), truth, 1, rng)
rankings = {method: pr.fit(data, method) for method in ("wls", "smoothed")}

# %%
fig, ax = plt.subplots(figsize=(6.4, 4.2))
ax.plot([-1.7, 1.7], [-1.7, 1.7], **bk.style("truth"))
for method, ranking in rankings.items():
    ax.plot(truth, ranking.scores, **bk.style(method, linestyle="", markersize=4.5))
ax.set(xlabel="True score", ylabel="Estimated score")
ax.legend()
slopes = {method: np.polyfit(truth, r.scores, 1)[0] for method, r in rankings.items()}
assert slopes["wls"] < 0.35 and 0.8 < slopes["smoothed"] < 1.2
bk.figure(
    fig,
    "few-flattened",
    caption=f"""One simulated tournament with one game a pair. WLS finds the order, but its scores
    have {slopes["wls"]:.2f} of the true slope. Smoothed MLE, which we derive below,
    has {slopes["smoothed"]:.2f}.""",
    alt="Two clouds of points. One follows the diagonal, and the other is much flatter.",
)

# %% [markdown]
# The shrinkage persists, more weakly, with more games. To measure it we use
# {ref}`virtual games <btl-smoothed>`, which are added to a pair's record and won half by each side.
# By the formulas of {ref}`the last chapter <regularization-first-order>`, maximum likelihood (MLE)
# has the first-order bias $L^+ B\,(\theta h/2)$, where $\theta_e = 2p_e - 1$ and $h_e$ is the
# edge's leverage. Adding $a_e$ virtual games adds the flow $a_e (1/2 - p_e) = -a_e \theta_e / 2$ to
# the likelihood equations, so the bias becomes
#
# $$
# L^+ B\, \big(\theta\, (h - a)/2\big).
# $$ (few-virtual-bias)
#
# WLS has the bias $L^+ B\,(\theta\,(h - 1/2))$, which is this with $a = 1 - h$. Leverages sum to
# $n - 1$, so on a dense graph each is small, and **WLS acts like one virtual game on every pair**.
# Each new opponent brings another virtual game, so the data never outgrow them.
#
# ## Firth's estimator
#
# Equation {eq}`few-virtual-bias` also says how to cancel that bias: take $a = h$. That is
# $n - 1$ virtual games in total, about one an item, however many pairs there are.
#
# This is the estimator of {cite:t}`firth1993`. It maximises the log-likelihood plus
# $\tfrac12 \log\det L$, where $\det$ multiplies the eigenvalues that are not zero. To see that the
# two descriptions agree, note that $\partial \log\det L / \partial c_e = \Omega_e$, and that
# $c_e = k_e p_e (1 - p_e)$ has the derivative $-c_e \theta_e$ in its gap. So the penalty adds the
# flow $-h_e \theta_e / 2$, as $h_e$ virtual games do. The estimate is always finite
# {cite:p}`kosmidis2021`.
#
# As a check we fit the citations among four statistics journals {cite:p}`stigler1994`, where a
# journal wins when the other cites it. The published values are from the R package BradleyTerry2
# {cite:p}`turner2012`.

# %%
citations = pr.Comparisons.from_counts(
    ["Biometrika", "Biometrika", "Biometrika", "Comm Statist", "Comm Statist", "JASA"],
    ["Comm Statist", "JASA", "JRSS-B", "JASA", "JRSS-B", "JRSS-B"],
    [730, 498, 221, 68, 17, 142],
    [33, 320, 284, 813, 276, 325],
)
ours = pr.fit(citations, "firth", anchor="Biometrika").scores

# %% tags=["remove-input"]
journals = pd.DataFrame(
    {
        "Firth, published": [0, -2.944382, -0.479075, 0.268531],
        "Firth, ours": ours,
        "MLE, ours": pr.fit(citations, "mle", anchor="Biometrika").scores,
    }
)
assert np.abs(ours - journals["Firth, published"]).max() < 1e-6
bk.table(journals.rename_axis("Journal"), precision=6)

# %% [markdown]
# (few-smoothed)=
# ## Smoothed MLE: Firth's correction, taken once
#
# Firth's leverages depend on the scores, so every step of the fit needs new ones. The method
# `smoothed` computes them once, as if all items were equal. Then $h_e$ is $k_e$ times the
# effective resistance of the *schedule*, the circuit whose conductances are the numbers of games.
# It adds $h_e$ virtual games to each pair, and runs plain MLE. There is nothing to tune.
#
# :::{prf:proposition} What smoothed MLE guarantees
# :label: few-guarantees
#
# On a connected graph:
#
# 1. The virtual games number $n - 1$, and at least one crosses any split of the items in two.
# 2. The estimate exists and is finite.
# 3. A pair that is the only link between two parts gets exactly one virtual game. So on a tree
#    smoothed MLE is Firth's estimator, and each gap is
#    $\log\big((W_{ij} + \tfrac12)/(W_{ji} + \tfrac12)\big)$.
# :::
#
# :::{prf:proof}
# The leverages are the diagonal of $\Pi = C^{1/2} B^\top L^+ B\, C^{1/2}$, a projection of rank
# $n - 1$, so they sum to $n - 1$. Let $x$ be 1 on one side of a split and 0 on the other. The
# vector $C^{1/2} B^\top x$ is zero off the crossing edges, and $\Pi$ leaves it unchanged. So the
# block of $\Pi$ on those edges has an eigenvalue 1, and its trace is at least 1. Hence each side of
# every split has some virtual wins over the other, and by {ref}`Ford's theorem <btl-existence>` the
# maximum is finite. If a single edge crosses, then $h_e \ge 1$, and no diagonal entry of a
# projection is more than one. That holds at any scores, and so for Firth's leverages too.
# :::
#
# So smoothed MLE answers the opening question with odds of three to one. Does it also cure the
# flattening? We try it on 100 items with 60 opponents each, and a range $b = 20$. Here and below
# the weights are log-uniform on $[1, b]$, and all methods see the same draws.


# %%
def dense_trial(rng):
    graph = gallery.erdos_renyi(100, 60, rng)
    truth = simulate.scores(100, 20, rng)
    for k in [*range(1, 11), 30, 100]:
        data = simulate.comparisons(graph, truth, k, rng)
        yield from assess(data, truth, ["wls", "firth", "smoothed"], k=k)


dense = simulate.repeat(dense_trial, trials, (seed, 1))

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9))
right.axhspan(93, 97, color="#E0E0E0")
for ax, column in (left, "error"), (right, "covered"):
    bk.curve(ax, dense, "k", column)
    ax.get_legend().remove()
    ax.set(xscale="log", xlabel="Games a pair, $k$")
left.set(yscale="log", ylabel="Squared error per item")
right.set(ylabel="Coverage (%)")
fig.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)
bk.figure(
    fig,
    "few-dense",
    caption=f"""With 60 opponents an item, smoothed MLE hides Firth's curve almost exactly. WLS
    catches up only after tens of games a pair, and until then its intervals miss. The grey strip is
    93% to 97%. Means of {trials} trials, with 95% intervals.""",
    alt="""On the left, WLS's error starts five times higher than the others' and nears them at 100
    games. On the right, its coverage climbs from about half, while theirs stays near 95%.""",
)

# %% tags=["remove-input"]
up_to_ten = dense.query("k <= 10")
share = metrics.summarise(up_to_ten, ["method", "k"], "error", over="wls")["value"]
cover = up_to_ten.groupby(["method", "k"])["covered"].mean()
from_firth = np.abs(share["smoothed"] / share["firth"] - 1).max()
assert share["smoothed"].max() < 0.6 and cover["wls", 1] < 70 and from_firth < 0.05
bk.glue(
    least_share=share["smoothed"].min(),
    most_share=share["smoothed"].max(),
    least_cover=cover["smoothed"].min(),
    most_cover=cover["smoothed"].max(),
    wls_cover=cover["wls", 1],
    from_firth=from_firth,
)

# %% [markdown]
# It does ({numref}`few-dense`). Up to $k = 10$ smoothed MLE has
# {glue:text}`least_share:.2f` to {glue:text}`most_share:.2f` of WLS's squared error, and its
# intervals cover {glue:text}`least_cover:.1f`% to {glue:text}`most_cover:.1f`%. Those of WLS cover
# {glue:text}`wls_cover:.0f`% at $k = 1$. Here, taking the leverages only once changes the error by
# at most {glue:text}`from_firth:.1%`.
#
# (few-limits)=
# ### Three limits of smoothed MLE
#
# **It overfits close items with few games.** Least bias is not the same as least error. When an
# item has played six games against near equals, its record is mostly luck, and WLS's strong
# shrinkage is just what it needs.


# %%
METHODS = ["wls", "smoothed", "prior", "auto"]


def sparse_trial(rng):
    graph = gallery.erdos_renyi(100, 6, rng)
    for b in (2, 20, 400):
        truth = simulate.scores(100, b, rng)
        data = simulate.comparisons(graph, truth, 1, rng)
        yield from assess(data, truth, METHODS, b=b)


sparse = simulate.repeat(sparse_trial, trials, (seed, 2))

# %% tags=["remove-input"]
six = metrics.summarise(sparse, ["b", "method"], "error")
cells = six.apply(lambda row: f"{row.value:.3f} ± {row.upper - row.value:.3f}", axis=1)
cells = cells.unstack()[METHODS].rename(columns=NAMES)
bk.table(cells.rename_axis(index="Range b", columns=None))
six = six["value"]
assert six[2, "smoothed"] > 3 * six[2, "wls"] and six[400, "smoothed"] < 0.8 * six[400, "wls"]
assert max(six[2, "prior"], six[2, "auto"]) < six[2, "wls"]
bk.glue(trials=trials, overfit=six[2, "smoothed"] / six[2, "wls"])

# %% [markdown]
# The table gives the squared error per item, with 95% intervals from {glue:text}`trials` trials.
# At $b = 2$ smoothed MLE has {glue:text}`overfit:.1f` times the error of WLS, and at $b = 400$ it
# wins. No fixed amount of shrinkage suits both. The last two columns learn the amount, and are the
# subjects of the next section and the next chapter.
#
# **It shrinks a field of mismatches.** A foregone conclusion has almost no leverage, so Firth's
# estimator gives it almost no virtual games. Smoothed MLE gives it a full share. Here 40 items all
# meet four times, and their scores span 15.


# %%
def mismatch_trial(rng):
    for k in (4, 1):
        truth = simulate.scores(40, np.exp(15), rng)
        data = simulate.comparisons(gallery.complete(40), truth, k, rng)
        smoothed = pr.fit(data, "smoothed")
        plain = 100 * np.mean(np.abs(smoothed.scores - truth) < 1.96 * smoothed.se)
        yield from assess(data, truth, ["wls", "firth", "smoothed"], k=k, plain=plain)


mismatched = simulate.repeat(mismatch_trial, trials, (seed, 6))

# %% tags=["remove-input"]
wide = mismatched.groupby(["method", "k"]).mean()
ours, firths = wide.loc["smoothed"], wide.loc["firth"]
assert ours.error[4] > 2 * firths.error[4] and ours.plain[4] < 80 < 88 < ours.covered[4]
bk.glue(wide_loss=ours.error[4] / firths.error[4], wide_plain=ours.plain[4])
bk.glue(wide_smoothed=ours.covered[4], wide_firth=firths.covered[4], wide_once=ours.covered[1])

# %% [markdown]
# Smoothed MLE has {glue:text}`wide_loss:.1f` times Firth's squared error, and the truth lies within
# 1.96 standard errors only {glue:text}`wide_plain:.0f`% of the time. So its intervals allow for the
# bias. A few steps toward Firth's estimate measure each score's bias $\beta$. An estimate that is
# well off centre misses on one side only, so the margin is
#
# $$
# \max\bigl(1.96\,\mathrm{se},\; \lvert\beta\rvert + 1.645\,\mathrm{se}\bigr) ,
# $$
#
# which changes nothing until the bias is about a third of a standard error. These intervals cover
# {glue:text}`wide_smoothed:.0f`%, against Firth's {glue:text}`wide_firth:.0f`%. With one game a
# pair they cover {glue:text}`wide_once:.0f`%, and with fewer games still they fall further short:
# where there are almost no upsets, the results give an order but hardly a scale.
#
# **A win can lower the winner.** The virtual games follow the schedule, so a new game moves them.
# Here Ash beats Birch, who beats Cedar, who beats Elm five times. Then Ash beats Elm as well.

# %%
before = pr.Comparisons.from_counts(
    ["Ash", "Birch", "Cedar"], ["Birch", "Cedar", "Elm"], [1, 1, 5], 0
)
after = before + pr.Comparisons.from_counts(["Ash"], ["Elm"], 1, 0)
ash_before = pr.fit(before, "smoothed").scores["Ash"]
ash_after = pr.fit(after, "smoothed").scores["Ash"]

# %% tags=["remove-input"]
assert ash_after < ash_before and pr.fit(after, "smoothed").scores.idxmax() == "Ash"
bk.glue(ash_before=ash_before, ash_after=ash_after)

# %% [markdown]
# Ash stays first, but its score falls from {glue:text}`ash_before:.2f` to
# {glue:text}`ash_after:.2f`. The win was so well expected that it adds almost nothing, while the
# new pair brings part of a virtual *loss* to a far weaker item. Turning a loss into a win can never
# do this, since the schedule stays the same. If prizes hang on a ranking, fix the schedule first.
#
# (few-priors)=
# ## A prior is a resistor to ground
#
# Suppose that before any game we believe that the scores are independent, with
# $s_i \sim N(\mu_i, \tau^2)$. If we take each log ratio to be normal, the most probable scores
# minimise the WLS sum of squares plus one more term for each item:
#
# $$
# \sum_e c_e \big(s_i - s_j - \log R_e\big)^2 + \sum_i \frac{(s_i - \mu_i)^2}{\tau^2}.
# $$
#
# Setting the gradient to zero gives
#
# $$
# \big(L + I/\tau^2\big)\, \hat s = B C \log R + \mu/\tau^2 .
# $$
#
# The new terms look just like the old ones. Each is a comparison of item $i$ with a *ground* whose
# score is zero, with the target $\mu_i$ and the conductance $1/\tau^2$. In the circuit of
# {ref}`the comparison graph <resistance-circuit>`, every item gains a wire to the ground, of
# resistance $\tau^2$. The matrix is as sparse as before, and its inverse is the posterior
# covariance. The same wires join each Newton step of MLE.
#
# We can check this by building the ground by hand. An even record of $k$ games has the conductance
# $k/4$, so for $\tau = 1/2$ each journal gets a record of 8–8 against it.

# %%
ground = pr.Comparisons.from_counts(citations.items, ["ground"] * 4, 8, 8)
wired = pr.fit(citations + ground, "wls").scores.drop("ground")
with_prior = pr.fit(citations, "wls", prior=0.5).scores

# %% tags=["remove-input"]
both = pd.DataFrame(
    {
        "No prior": pr.fit(citations, "wls").scores,
        "Wired to a ground": wired - wired.mean(),
        "With prior=0.5": with_prior,
    }
)
wiring_gap = np.abs(both["Wired to a ground"] - with_prior).max()
assert wiring_gap < 1e-9 < np.abs(both["No prior"] - with_prior).min()
bk.table(both.rename_axis("Journal"), precision=4)

# %% [markdown]
# The means $\mu$ go in as `prior_mean`: last season's scores, say. We try that on real data below.
#
# ### Learning the width
#
# The *evidence* for $\tau$ is the probability of the results when the scores are averaged out. If
# we treat the posterior as Gaussian, the log of the evidence is, up to a constant,
#
# $$
# \ell(\hat s) - \frac{\lVert \hat s - \mu \rVert^2}{2\tau^2}
# - \tfrac12 \log\det\big(I + \tau^2 L\big),
# $$
#
# where $\ell$ is the log-likelihood. Hold $L$ fixed and set the derivative in $\tau^2$ to zero. The
# change of $\hat s$ drops out, because $\hat s$ maximises the first two terms. What is left is the
# rule of {cite:t}`mackay1992`:
#
# $$
# \begin{aligned}
# \tau^2 &= \lVert \hat s - \mu \rVert^2 / n_{\text{eff}}, \\
# n_{\text{eff}} &= \operatorname{Tr}\big((L + I/\tau^2)^{-1} L\big).
# \end{aligned}
# $$ (few-mackay)
#
# This is a sample variance, whose divisor $n_{\text{eff}}$ counts the scores that the games
# determine rather than the prior. With a named method, `prior="learn"` solves it, with one
# imaginary score of size 1 added to keep $\tau$ from zero. (Half-win ties make results
# {doc}`less noisy <error_bars>`, and it scales $n_{\text{eff}}$ down to match.) This is the
# "Gaussian prior" of our tables and figures. A prior takes the place of the virtual games, so the
# scores are not shrunk twice.
#
# ### A prior flattens a sorted schedule
#
# The prior says that an item's strength has nothing to do with whom it plays. But people are
# usually matched with their equals. Take 50 players in a chain, each of whom beats the next 3–2.

# %%
chain = pr.Comparisons.from_counts(np.arange(49), np.arange(1, 50), 3, 2)
chain_fits = {m: fit(chain, m) for m in ("mle", "smoothed", "prior")}

# %%
fig, ax = plt.subplots()
for method, ranking in chain_fits.items():
    ax.plot(np.arange(1, 51), ranking.scores, **bk.style(method, markevery=7))
ax.set(xlabel="Place in the chain", ylabel="Estimated score")
ax.legend()
spans = {method: ranking.difference(0, 49) for method, ranking in chain_fits.items()}
assert spans["prior"][0] < 0.1 * spans["mle"][0]
bk.figure(
    fig,
    "few-chain",
    caption="""Each player beats the next 3–2. Virtual games trim each gap a little. The Gaussian
    prior erases the slope.""",
    alt="Two falling straight lines, and one flat line.",
)
bk.glue(
    chain_mle=spans["mle"][0],
    chain_se=spans["mle"][1],
    chain_prior=spans["prior"][0],
    chain_prior_se=spans["prior"][1],
)

# %% [markdown]
# The results put the two ends {glue:text}`chain_mle:.1f` apart, with a standard error of
# {glue:text}`chain_se:.1f`. The prior says {glue:text}`chain_prior:.1f`, and claims an error of
# only {glue:text}`chain_prior_se:.1f` ({numref}`few-chain`). The circuit explains it: current that
# should run the length of the chain leaks to the ground within a few steps. Virtual games lie along
# the edges, so they open no such shortcut.
#
# ### Last season as a prior
#
# A prior can also bring in what no method could learn from a few games: last season. In each
# Bundesliga season from 1964 to 2008 we fit the first four rounds, with a home effect, and predict
# every match after round 17. The prior's means are last season's scores, and its width around them
# is learned. Promoted clubs get the mean of the others. The measure is log loss, as in
# {doc}`season`, but here a draw counts as half of each outcome.


# %% tags=["hide-input"]
def held_out(ranking, test):
    """The log loss on those rows of `test` that the ranking connects."""
    a, b = test.items[test.a], test.items[test.b]
    known = ranking.groups.reindex(a).to_numpy() == ranking.groups.reindex(b).to_numpy()
    chance = ranking.probability(a[known], b[known], home=True)
    wins = ((count + test.ties / 2)[known] for count in (test.wins_a, test.wins_b))
    return metrics.log_loss(chance, *wins)


seasons = dict(list(bk.datasets.bundesliga().groupby("season")))
losses = []
for year in list(seasons)[1:]:
    early, late = (
        pr.read(seasons[year].query(rounds), date=False) for rounds in ("round <= 4", "round > 17")
    )
    last = fit(pr.read(seasons[year - 1], date=False), "prior", home=True).scores
    fits = {
        "smoothed": fit(early, "smoothed", home=True),
        "prior": fit(early, "prior", home=True),
        "means": fit(early, "prior", home=True, prior_mean=last[last.index.isin(early.items)]),
    }
    losses.append({name: 1000 * held_out(ranking, late) for name, ranking in fits.items()})
losses = pd.DataFrame(losses)

# %% tags=["remove-input"]
from_width = metrics.mean(losses["smoothed"] - losses["prior"])
gain = metrics.mean(losses["prior"] - losses["means"])
assert 0 < gain.value < 10 < from_width.value
bk.glue(from_width=from_width.value, gain=gain.value, gain_margin=gain.upper - gain.value)

# %% [markdown]
# Against smoothed MLE, a prior of learned width lowers the log loss by {glue:text}`from_width:.0f`
# thousandths. Last season's means lower it by a further {glue:text}`gain:.1f` ±
# {glue:text}`gain_margin:.1f`. So most of the gain comes from learning how much to shrink, and only
# a little from knowing where to.

# %% tags=["remove-input"]
prior_wins = max(six[2, "prior"], six[2, "auto"]) < min(six[2, "wls"], six[2, "smoothed"])
bk.verdict(
    "Q3",
    "answered" if wiring_gap < 1e-9 and prior_wins else "open",
    ours=f"""A Gaussian prior is a resistor from each item to ground. With six games an item and
    $b$ = 2, a learned width gives a squared error of {six[2, "prior"]:.2f}, or
    {six[2, "auto"]:.2f} as the default learns it, against {six[2, "wls"]:.2f} for WLS and
    {six[2, "smoothed"]:.2f} for virtual games. By itself it flattens sorted chains.""",
    rule="""Answered if the prior equals the grounded circuit, and a width learned in either way
    beats WLS and virtual games on the sparse graph with close items.""",
)

# %% [markdown]
# ## Recap
#
# - WLS acts like a virtual game on every *pair*, which flattens the scores of a dense graph.
#   Firth's estimator and smoothed MLE add one for every *item*, which removes most of the bias.
# - Smoothed MLE is always finite. It overfits when items are close and games are few, and shrinks
#   too much when most games are mismatches.
# - A Gaussian prior is a resistor from each item to the ground. Its width can be learned. It
#   flattens schedules in which like meets like.
#
# {doc}`The next chapter <default>` builds an estimator that keeps the best of both.
#
# ## Exercises
#
# **1.** All $n$ items meet once, and one of them wins every game. What score does WLS give it?
#
# :::{dropdown} Solution
# All conductances are equal, and on the complete graph $L^+$ divides by $n$ times that conductance.
# So $\hat s_i = \log 2 \cdot (\text{wins} - \text{losses})/n$. A perfect record earns
# $\log 2 \cdot (n - 1)/n$, which is below 0.7 even after a million wins.
# :::
#
# **2.** In the same tournament, how many virtual games does smoothed MLE add to a pair? How far
# does it put the unbeaten item above the others, if they are all level?
#
# :::{dropdown} Solution
# The $n - 1$ virtual games are shared among $n(n-1)/2$ pairs, so $h = 2/n$. The unbeaten item's
# record against each of the others becomes $1 + 1/n$ to $1/n$, and the gap is $\log(n + 1)$. It
# grows without limit, as it should.
# :::
#
# **3.** A long chain has the conductance $c$ on every edge, and a prior of width $\tau$. Over how
# many steps does the effect of one result die away?
#
# :::{dropdown} Solution
# Away from that result, $c\,(2x_i - x_{i-1} - x_{i+1}) + x_i/\tau^2 = 0$. Trying $x_i = e^{-i/r}$
# gives $2\cosh(1/r) - 2 = 1/(c\tau^2)$, so $r \approx \tau\sqrt{c}$ when that is large. With five
# games a pair and $\tau = 1$, the effect falls by a factor $e$ in little more than one step.
# :::
#
# **4.** With one game a pair and close items, WLS multiplies MLE's scores by about 0.35. If each
# item has $d$ opponents, for which spread $\tau$ of the true scores is that the best factor?
#
# :::{dropdown} Solution
# MLE's variance is about $4/d$, so the best factor is $\tau^2 / (\tau^2 + 4/d)$. That is 0.35 when
# $\tau^2 \approx 2.1/d$. Log-uniform weights have $\tau^2 = (\log b)^2/12$, so $d = 60$ gives
# $b \approx 2$. There a rule that has to learn the spread can at best draw level with WLS.
# :::
