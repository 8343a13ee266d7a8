# %% [markdown]
# # When games are few
#
# Two strangers play one game, and Ash beats Birch. What odds would you give on Ash in a second
# game? Maximum likelihood says that Ash is certain to win. The talk's weighted least squares (WLS)
# says two to one. Neither answer comes from the theory of the last chapters, which needs many games
# for each pair. Yet one or two games a pair is what most data offer, and {cite:t}`hendrickx2023`
# leaves two questions open: what happens then, and how can prior knowledge help?
#
# Any finite answer pulls the scores together, so the question is how hard to pull. This chapter
# finds out how hard WLS pulls, derives the library's default, and shows where that default fails.
# It then lets the data choose the pull, and maps which method wins where.
#
# We count the first question as answered if the default meets an aim that we set out below. We
# count the second as answered if a prior fits into the talk's circuit, and if, with a learned
# width, it beats both WLS and the default on a sparse graph of close items.

# %% tags=["parameters"]
seed = 0
trials = 80
map_trials = 50
arena_trials = 10

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm, TwoSlopeNorm

import bookkit as bk
import pairrank as pr
from pairrank.circuit.graph import Graph
from pairrank.estimators.adaptive import learn_multiples
from pairrank.experiments import gallery, metrics, simulate

NAMES = {method: look.label for method, look in bk.METHODS.items()}


def fit(data, method, **options):
    """As `pr.fit`, where "prior" stands for a Gaussian prior of learned width."""
    if method == "prior":
        return pr.fit(data, prior="learn", **options)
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
# ## WLS pulls too hard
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
    have {slopes["wls"]:.2f} of the true slope. The default (smoothed MLE), which we derive below,
    has {slopes["smoothed"]:.2f}.""",
    alt="Two clouds of points. One follows the diagonal, and the other is much flatter.",
)

# %% [markdown]
# The pull persists, more weakly, with more games. To measure it we use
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
# (few-default)=
# ## The default: Firth's correction, taken once
#
# Firth's leverages depend on the scores, so every step of the fit needs new ones. The library's
# default, `smoothed`, computes them once, as if all items were equal. Then $h_e$ is $k_e$ times the
# effective resistance of the *schedule*, the circuit whose conductances are the numbers of games.
# It adds $h_e$ virtual games to each pair, and runs plain MLE. There is nothing to tune.
#
# :::{prf:proposition} What the default guarantees
# :label: few-guarantees
#
# On a connected graph:
#
# 1. The virtual games number $n - 1$, and at least one crosses any split of the items in two.
# 2. The estimate exists and is finite.
# 3. A pair that is the only link between two parts gets exactly one virtual game. So on a tree the
#    default is Firth's estimator, and each gap is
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
# So the default answers the opening question with odds of three to one. Does it also cure the
# flattening? We set ourselves this aim: with 100 items, 60 opponents each and a range $b = 20$, the
# default should have at most half of WLS's squared error at every $k$ up to 10, and its 95%
# intervals should cover the true score 93% to 97% of the time. Here and below the weights are
# log-uniform on $[1, b]$, and all methods see the same draws.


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
    caption=f"""With 60 opponents an item, the default hides Firth's curve almost exactly. WLS
    catches up only after tens of games a pair, and until then its intervals miss. The grey strip is
    93% to 97%. Means of {trials} trials, with 95% intervals.""",
    alt="""On the left, WLS's error starts five times higher than the others' and nears them at 100
    games. On the right, its coverage climbs from about half, while theirs stays near 95%.""",
)

# %% tags=["remove-input"]
up_to_ten = dense.query("k <= 10")
share = metrics.summarise(up_to_ten, ["method", "k"], "error", over="wls")["value"]
cover = up_to_ten.groupby(["method", "k"])["covered"].mean()
aim_met = share["smoothed"].max() <= 0.5 and cover["smoothed"].between(93, 97).all()
from_firth = np.abs(share["smoothed"] / share["firth"] - 1).max()
assert share["smoothed"].max() < 0.6 and cover["wls", 1] < 70 and from_firth < 0.05
bk.glue(
    least_share=share["smoothed"].min(),
    most_share=share["smoothed"].max(),
    least_cover=cover["smoothed"].min(),
    most_cover=cover["smoothed"].max(),
    wls_cover=cover["wls", 1],
    aim="met" if aim_met else "missed",
    from_firth=from_firth,
)

# %% [markdown]
# The aim is {glue:text}`aim` ({numref}`few-dense`). Up to $k = 10$ the default has
# {glue:text}`least_share:.2f` to {glue:text}`most_share:.2f` of WLS's squared error, and its
# intervals cover {glue:text}`least_cover:.1f`% to {glue:text}`most_cover:.1f`%. Those of WLS cover
# {glue:text}`wls_cover:.0f`% at $k = 1$. Here, taking the leverages only once changes the error by
# at most {glue:text}`from_firth:.1%`.
#
# (few-limits)=
# ### Three limits of the default
#
# **It overfits close items with few games.** Least bias is not the same as least error. When an
# item has played six games against near equals, its record is mostly luck, and the hard pull of WLS
# is just what it needs.


# %%
METHODS = ["wls", "smoothed", "prior", "adaptive"]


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
assert max(six[2, "prior"], six[2, "adaptive"]) < six[2, "wls"]
bk.glue(trials=trials, overfit=six[2, "smoothed"] / six[2, "wls"])

# %% [markdown]
# The table gives the squared error per item, with 95% intervals from {glue:text}`trials` trials.
# At $b = 2$ the default has {glue:text}`overfit:.1f` times the error of WLS, and at $b = 400$ it
# wins. No fixed pull suits both. The last two columns learn the pull, and are the subject of the
# next two sections.
#
# **It shrinks a field of mismatches.** A foregone conclusion has almost no leverage, so Firth's
# estimator gives it almost no virtual games. The default gives it a full share. Here 40 items all
# meet four times, and their scores span 15.


# %%
def mismatch_trial(rng):
    for k in (4, 1):
        truth = simulate.scores(40, np.exp(15), rng)
        data = simulate.comparisons(gallery.complete(40), truth, k, rng)
        default = pr.fit(data)
        plain = 100 * np.mean(np.abs(default.scores - truth) < 1.96 * default.se)
        yield from assess(data, truth, ["wls", "firth", "smoothed"], k=k, plain=plain)


mismatched = simulate.repeat(mismatch_trial, trials, (seed, 6))

# %% tags=["remove-input"]
wide = mismatched.groupby(["method", "k"]).mean()
ours, firths = wide.loc["smoothed"], wide.loc["firth"]
assert ours.error[4] > 2 * firths.error[4] and ours.plain[4] < 80 < 88 < ours.covered[4]
bk.glue(wide_loss=ours.error[4] / firths.error[4], wide_plain=ours.plain[4])
bk.glue(wide_default=ours.covered[4], wide_firth=firths.covered[4], wide_once=ours.covered[1])

# %% [markdown]
# The default has {glue:text}`wide_loss:.1f` times Firth's squared error, and the truth lies within
# 1.96 standard errors only {glue:text}`wide_plain:.0f`% of the time. So its intervals allow for the
# bias. A few steps toward Firth's estimate measure each score's bias $\beta$. An estimate that is
# well off centre misses on one side only, so the margin is
#
# $$
# \max\bigl(1.96\,\mathrm{se},\; \lvert\beta\rvert + 1.645\,\mathrm{se}\bigr) ,
# $$
#
# which changes nothing until the bias is about a third of a standard error. These intervals cover
# {glue:text}`wide_default:.0f`%, against Firth's {glue:text}`wide_firth:.0f`%. With one game a pair
# they cover {glue:text}`wide_once:.0f`%, and with fewer games still they fall further short: where
# there are almost no upsets, the results give an order but hardly a scale.
#
# **A win can lower the winner.** The virtual games follow the schedule, so a new game moves them.
# Here Ash beats Birch, who beats Cedar, who beats Elm five times. Then Ash beats Elm as well.

# %%
before = pr.Comparisons.from_counts(
    ["Ash", "Birch", "Cedar"], ["Birch", "Cedar", "Elm"], [1, 1, 5], 0
)
after = before + pr.Comparisons.from_counts(["Ash"], ["Elm"], 1, 0)
ash_before = pr.fit(before).scores["Ash"]
ash_after = pr.fit(after).scores["Ash"]

# %% tags=["remove-input"]
assert ash_after < ash_before and pr.fit(after).scores.idxmax() == "Ash"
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
# determine rather than the prior. `prior="learn"` iterates it, with one imaginary score of size 1
# added to keep $\tau$ from zero. (Half-win ties make results {doc}`less noisy <error_bars>`, and it
# scales $n_{\text{eff}}$ down to match.) This is the "Gaussian prior" of our tables and figures. A
# prior takes the place of the default's virtual games, so the scores are not pulled twice.
#
# ### Why this is not the default
#
# The prior says that an item's strength has nothing to do with whom it plays. But people are
# usually matched with their equals. Take 50 players in a chain, each of whom beats the next 3–2.

# %%
chain = pr.Comparisons.from_counts(np.arange(49), np.arange(1, 50), 3, 2)
chain_fits = {m: fit(chain, m) for m in ("mle", "smoothed", "adaptive", "prior")}

# %%
fig, ax = plt.subplots()
for method, ranking in chain_fits.items():
    ax.plot(np.arange(1, 51), ranking.scores, **bk.style(method, markevery=7))
ax.set(xlabel="Place in the chain", ylabel="Estimated score")
ax.legend()
spans = {method: ranking.difference(0, 49) for method, ranking in chain_fits.items()}
assert (
    spans["prior"][0] < 0.1 * spans["mle"][0] and spans["adaptive"][0] > 0.85 * spans["smoothed"][0]
)
bk.figure(
    fig,
    "few-chain",
    caption="""Each player beats the next 3–2. Virtual games trim each gap a little. The Gaussian
    prior erases the slope. Adaptive is the method of the next section.""",
    alt="Three falling straight lines, and one flat line.",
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
# (few-adaptive)=
# ## Learning the number of virtual games
#
# Could one rule, with nothing to tune, be never worse than WLS? Taken literally, only by copying
# WLS in places.
#
# :::{prf:proposition} WLS cannot be improved everywhere
# :label: few-admissible
#
# For two items and one game, every rule that treats the two alike, and differs from WLS, has a
# larger mean squared error than WLS at some true gap.
# :::
#
# :::{prf:proof}
# Such a rule puts the winner some distance $x$ ahead. If the true gap is $\Delta$, its mean squared
# error is $p (x - \Delta)^2 + (1 - p)(x + \Delta)^2$, which is least only at
# $x = (2p - 1)\,\Delta = \Delta \tanh(\Delta/2)$. For one $\Delta$, about 1.25, that is WLS's
# $\log 2$.
# :::
#
# A fixed pull is right for *some* spread of strengths, and there a rule that must learn the spread
# can at best draw level. So the sensible aim is to lose little there, and to gain much elsewhere.
#
# The method `adaptive` adds $\alpha h_e$ virtual games to each pair, and learns $\alpha \ge 1$.
# Those games act as a prior on the gaps, whose precision $P$ is the Laplacian of the virtual
# games alone. The posterior has the precision $H = L + P$. If the prior is right, then the
# covariance $P^+$ of the true scores splits into what the estimate captures and what it misses:
#
# $$
# \mathbb E\, \hat s \hat s^\top \approx P^+ - H^+ .
# $$
#
# We can match either of two sums of squares to this. Multiplying by $P$ and taking the trace gives
# the first equation below, and taking the trace directly gives the second.
#
# $$
# \begin{aligned}
# \text{gaps:} \quad & \hat s^\top P \hat s = \operatorname{Tr}(H^+ L), \\
# \text{scores:} \quad & \lVert \hat s \rVert^2 = \operatorname{Tr}(P^+ - H^+).
# \end{aligned}
# $$
#
# The first is MacKay's rule {eq}`few-mackay` again. It has many gaps to go on, so it is steady, but
# it sees only that the gaps of a chain are small, and would flatten it. The second sees that they
# add up. So `adaptive` raises $\alpha$ from 1 and stops as soon as *either* equation is met. Both
# traces come from a few Laplacian solves, so the cost stays near-linear.
#
# :::{dropdown} The details of the rule
# - In $\hat s^\top P \hat s$, each edge contributes its gap times the flow of its virtual games.
#   That is the same for small gaps, and lets a few large ones count for less.
# - A quarter of an imaginary score votes for $\alpha = 2$, at which a lone game is read as WLS
#   reads it. This keeps $\alpha$ modest on tiny data.
# - On a thin graph $\lVert \hat s \rVert^2$ is large by chance quite often, so it is allowed to
#   exceed its trace by the factor $1 + 1/k$, for the mean $k$ of the pairs.
# - Those two constants were chosen on simulations with other sizes, ranges and seeds than the ones
#   in this chapter.
# - Each connected group learns its own $\alpha$. The games beyond the first $h_e$ are on neutral
#   ground, so that they do not dilute a home effect.
# - As for the default, standard errors count only real games. So they do not lean on the learned
#   prior, at the price of being too wide when it is right.
# :::

# %% tags=["hide-input"]
rng = np.random.default_rng((seed, 3))
graph = gallery.erdos_renyi(100, 20, rng)
learned = []
for b in (2, 5, 20, 400):
    truth = simulate.scores(100, b, rng)
    ranking = pr.fit(simulate.comparisons(graph, truth, 5, rng), "adaptive")
    learned.append((b, learn_multiples(ranking.problem)[0].item(), 2 / truth.var()))
learned = pd.DataFrame(learned, columns=["Range b", "Learned α", "2 / variance of true scores"])
assert learned["Learned α"].is_monotonic_decreasing
assert (learned.iloc[:, 1] / learned.iloc[:, 2]).between(0.3, 3).all()
bk.table(learned, precision=1, index=False)

# %% [markdown]
# The table shows one tournament for each range, with 20 opponents and five games a pair. An item of
# a well-mixed schedule takes part in about $2\alpha$ virtual games, which pull like a prior of
# variance $2/\alpha$. So $\alpha$ should be of the order of the last column, and it is.
#
# (few-map)=
# ## The map
#
# Now we try WLS, the default and `adaptive` on 100 items, for five values of $k$, three ranges and
# six schedules. *Dense* and *sparse* are random graphs with 60 and 6 opponents an item. *Grid* is
# 10 by 10, and *line* is a chain. *Leagues* are two random graphs of 50 items with 10 opponents
# each, joined by a single pair. In these five, strengths are dealt out at random. In *matched*, the
# items are sorted by strength, and each meets the three above and the three below.

# %% tags=["hide-input"]
GAMES, RANGES = [1, 2, 5, 20, 100], [2, 20, 400]


def schedules(rng):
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
    for name, graph in schedules(rng).items():
        for b in RANGES:
            truth = simulate.scores(100, b, rng)
            truth = np.sort(truth) if name == "matched" else truth
            for k in GAMES:
                data = simulate.comparisons(graph, truth, k, rng)
                yield from assess(
                    data, truth, ["wls", "smoothed", "adaptive"], graph=name, b=b, k=k
                )


trials_of_map = simulate.repeat(map_trial, map_trials, (seed, 4))
CELL = ["method", "graph", "b", "k"]
ratios = metrics.summarise(trials_of_map, CELL, "error", over="wls")
coverage = metrics.summarise(trials_of_map, CELL, "covered")


def draw_map(summary, digits, is_marked, **colours):
    """A panel for the default and one for adaptive, with a number in each cell."""
    fig, axes = plt.subplots(1, 2, figsize=(7.4, 6.6), sharey=True)
    for ax, method in zip(axes, ("smoothed", "adaptive"), strict=True):
        rows = summary.xs(method)
        labels = [f"{name}, $b$ = {b}" for name, b, _ in rows.index[:: len(GAMES)]]
        grid = rows["value"].to_numpy().reshape(-1, len(GAMES))
        numbers = {"annot": True, "fmt": digits, "annot_kws": {"size": 10, "color": "black"}}
        ticks = {"xticklabels": GAMES, "yticklabels": labels}
        sns.heatmap(grid, alpha=0.5, cbar=False, ax=ax, **numbers, **ticks, **colours)
        for number, cell in zip(ax.texts, rows.itertuples(), strict=True):
            if is_marked(cell):
                number.set(weight="bold", bbox={"fill": False, "pad": 2})
        ax.hlines(range(len(RANGES), len(labels), len(RANGES)), 0, len(GAMES), color="white", lw=3)
        ax.set(title=NAMES[method], xlabel="Games a pair, $k$")
        ax.grid(False)
        ax.tick_params(length=0)
    axes[0].set_ylabel("Schedule and range")
    return fig


# %%
fig = draw_map(ratios, ".2f", lambda cell: cell.lower > 1, cmap="RdBu_r", norm=LogNorm(1 / 8, 8))
bk.figure(
    fig,
    "few-error-map",
    caption=f"""Squared error as a multiple of WLS's: blue is better than WLS, and red is worse. A
    cell is boxed if its whole 95% interval lies above 1. Each has {map_trials} trials.""",
    alt="""Two grids of numbers. The default's has a red column at one game a pair, except in some
    rows with wide strengths. Adaptive's is mostly blue.""",
)

# %% tags=["remove-input"]
default, adaptive = ratios.xs("smoothed"), ratios.xs("adaptive")
mixed = adaptive.drop("matched")["value"]
typical = {name: np.exp(np.log(r["value"]).mean()) for name, r in [("d", default), ("a", adaptive)]}
assert typical["a"] < 0.7 and 0.8 < typical["d"] < 1.3 and default["value"].max() > 4
assert adaptive["value"].max() < default["value"].max() / 1.5 and mixed.max() < 1.6
assert (default["value"].xs("dense").drop(2) < 1.05).all()
bk.glue(
    cells=len(default),
    default_typical=typical["d"],
    default_worst=default["value"].max(),
    default_losses=(default["lower"] > 1).sum(),
    adaptive_typical=typical["a"],
    adaptive_losses=(adaptive["lower"] > 1).sum(),
    mixed_worst=mixed.max(),
    matched_worst=adaptive["value"].xs("matched").max(),
)

# %% [markdown]
# {numref}`few-error-map` has no single winner between WLS and the default. The default is far ahead
# when items have many opponents and differ widely. It is behind when an item's own record says
# little beside the spread of the strengths, by a factor of up to {glue:text}`default_worst:.1f`,
# and is measurably worse in {glue:text}`default_losses` of the {glue:text}`cells` cells. Its
# geometric mean over the map is {glue:text}`default_typical:.2f`.
#
# For `adaptive` that mean is {glue:text}`adaptive_typical:.2f`, and it is measurably worse than
# WLS in {glue:text}`adaptive_losses` of the cells. With strengths dealt at random, its
# worst ratio is {glue:text}`mixed_worst:.2f`. On the matched schedule it is
# {glue:text}`matched_worst:.2f`. There the error is mostly in one number, the overall slope, and
# when that is about as large as its noise, no rule can tell whether to keep it. So `adaptive` comes
# much nearer to "never worse than WLS" than the default does, but it does not get there.

# %%
fig = draw_map(
    coverage, ".0f", lambda cell: cell.upper < 93, cmap="PuOr", norm=TwoSlopeNorm(95, 70, 110)
)
boxed = len(coverage.query("method != 'wls' and upper < 93"))
bk.figure(
    fig,
    "few-coverage-map",
    caption=f"""How often the 95% interval of a score covers the truth, in percent: purple is more
    often than promised, and orange less. A cell is boxed if its own 95% interval lies below 93%,
    which happens in {boxed or "none"} of them. Each has {map_trials} trials.""",
    alt="Two grids of numbers, nearly all from 94 to 100. The highest are on the sparse graphs.",
)

# %% tags=["remove-input"]
lowest = coverage["value"].groupby("method").min()
assert lowest["wls"] < 40 and min(lowest["smoothed"], lowest["adaptive"]) > 80
bk.glue(**{f"{method}_lowest": value for method, value in lowest.items()})

# %% [markdown]
# The lowest coverage on the map is {glue:text}`smoothed_lowest:.0f`% for the default and
# {glue:text}`adaptive_lowest:.0f`% for `adaptive` ({numref}`few-coverage-map`). For WLS it is
# {glue:text}`wls_lowest:.0f`%. Where games are few, both of ours err on the wide side, and
# `adaptive` more so. Open the cell below for every interval, and for WLS's coverage.

# %% tags=["hide-cell"]
listed = pd.DataFrame(
    {
        f"{NAMES[method]}: {name}": [text.format(*cell) for cell in summary.xs(method).to_numpy()]
        for name, summary, text, methods in [
            ("error ratio", ratios, "{:.2f} ({:.2f}–{:.2f})", ["smoothed", "adaptive"]),
            ("coverage", coverage, "{:.0f} ({:.0f}–{:.0f})", ["wls", "smoothed", "adaptive"]),
        ]
        for method in methods
    },
    index=default.index,
)
bk.table(listed)

# %% [markdown]
# ## Real results
#
# Real data have no true scores, so we predict games that the fit has not seen. The measure is log
# loss, as in {doc}`season`, but here a tie counts as half of each outcome. A coin gets
# $\log 2 = 0.693$.
#
# - **Bundesliga.** In each season from 1963 to 2008 we fit the first few rounds, with a home
#   effect, and predict every match after round 17.
# - **Chatbot Arena** {cite:p}`chiang2024`. We fit a random sample of the votes, and predict all the
#   others between models that the sample connects.


# %% tags=["hide-input"]
def held_out(ranking, test, **options):
    """The log loss on those rows of `test` that the ranking connects."""
    a, b = test.items[test.a], test.items[test.b]
    known = ranking.groups.reindex(a).to_numpy() == ranking.groups.reindex(b).to_numpy()
    chance = ranking.probability(a[known], b[known], **options)
    wins = ((count + test.ties / 2)[known] for count in (test.wins_a, test.wins_b))
    return metrics.log_loss(chance, *wins)


def results_of(matches):
    lead = matches["home_score"] - matches["away_score"]
    sides = matches["home_team"], matches["away_team"]
    return pr.Comparisons.from_counts(*sides, lead > 0, lead < 0, lead == 0)


seasons = dict(list(bk.datasets.bundesliga().groupby("season")))
late = {year: results_of(matches.query("round > 17")) for year, matches in seasons.items()}
football = []
for year, matches in seasons.items():
    for rounds in (4, 8, 17):
        early = results_of(matches[matches["round"] <= rounds])
        losses = {m: held_out(fit(early, m, home=True), late[year], home=True) for m in METHODS}
        football.append({"year": year, "size": rounds, **losses})
football = pd.DataFrame(football)

votes = bk.datasets.arena_votes()
counts = np.array([votes["wins_a"], votes["wins_b"], votes["ties"] + votes["both_bad"]])
all_votes = pr.Comparisons.from_counts(votes["model_a"], votes["model_b"], *counts)


def arena_trial(rng):
    for size in (500, 2000, 10_000, 50_000):
        drawn = rng.multivariate_hypergeometric(counts.ravel(), size).reshape(counts.shape)
        train, test = (
            pr.Comparisons(all_votes.items, all_votes.a, all_votes.b, *part.astype(float))
            for part in (drawn, counts - drawn)
        )
        yield {"size": size} | {method: held_out(fit(train, method), test) for method in METHODS}


arena = simulate.repeat(arena_trial, arena_trials, (seed, 5))

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 4))
for ax, losses in (left, football), (right, arena):
    bk.curve(ax, losses.melt("size", METHODS, "method", "loss"), "size", "loss")
    ax.axhline(np.log(2), **bk.style("truth", label="A coin"))
    ax.get_legend().remove()
left.set(title="Bundesliga", xlabel="Rounds fitted", ylabel="Held-out log loss", xticks=[4, 8, 17])
right.set(title="Chatbot Arena", xlabel="Votes fitted", ylabel="Held-out log loss", xscale="log")
right.set_xticks([500, 2000, 10_000, 50_000], ["500", "2,000", "10,000", "50,000"])
right.minorticks_off()
fig.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)
bk.figure(
    fig,
    "few-held-out",
    caption=f"""With very little data the default overfits, and the two rules that learn their pull
    do not. Means over {len(seasons)} seasons and {arena_trials} samples of votes, with 95%
    intervals.""",
    alt="""Two panels of falling curves. In both the default starts highest, and the Gaussian prior
    and adaptive stay lowest.""",
)

# %% tags=["remove-input"]
excess = pd.DataFrame(
    {
        f"{name}, {size:,} {unit}": {
            NAMES[method]: metrics.mean(1000 * (rows[method] - rows["wls"]))
            for method in METHODS[1:]
        }
        for name, unit, losses in [("Bundesliga", "rounds", football), ("Arena", "votes", arena)]
        for size, rows in losses.groupby("size")
    }
).T
shown = excess.map(lambda e: f"{e.value:+z.1f} ± {e.upper - e.value:.1f}")
bk.table(shown.rename_axis("Fitted to"))
first_rounds = football.query("size == 4").set_index("year")
assert first_rounds["smoothed"].mean() > np.log(2) > first_rounds["adaptive"].mean()
assert excess.loc["Arena, 500 votes", "Smoothed MLE"].lower > 0
assert all(abs(e.value) < 2 for e in excess.loc["Arena, 10,000 votes"])
assert max(e.value for e in excess["Adaptive"]) < 1

# %% [markdown]
# The table gives each method's log loss less that of WLS on the same games, in thousandths, with
# 95% intervals. A negative number beats WLS. The clubs of one league are close, and after four
# rounds the default predicts worse than a coin ({numref}`few-held-out`). On Arena too it trails WLS
# while votes are scarce, and by 10,000 votes the choice of method hardly matters. So both data sets
# start in the red part of the default's map. `adaptive` is ahead of WLS, or level with it,
# throughout.
#
# A prior can also bring in what no method could learn from four rounds: last season. We take its
# scores as the means, and learn the width around them. Promoted clubs get the mean of the others.

# %%
with_history = {}
for year in list(seasons)[1:]:
    early = results_of(seasons[year].query("round <= 4"))
    last = pr.fit(results_of(seasons[year - 1]), "adaptive", home=True).scores
    means = last[last.index.isin(early.items)]
    ranking = pr.fit(early, home=True, prior="learn", prior_mean=means)
    with_history[year] = held_out(ranking, late[year], home=True)

# %% tags=["remove-input"]
gain = metrics.mean(1000 * (first_rounds["prior"] - pd.Series(with_history)).dropna())
assert 0 < gain.value < 10
bk.glue(gain=gain.value, gain_margin=gain.upper - gain.value)

# %% [markdown]
# Against the same prior without means, that lowers the log loss by {glue:text}`gain:.1f` ±
# {glue:text}`gain_margin:.1f` thousandths. Most of the gain came from learning how hard to pull,
# and only a little more comes from knowing where to.
#
# ## Which to use
#
# - **To report scores and intervals, use the default.** It has little bias, and its pull does not
#   depend on the results. If most games are foregone conclusions, use `method="firth"`.
# - **To predict from few games, use `method="adaptive"`.** It has the least error on most of the
#   map, for several times the work.
# - **To bring in earlier ratings, use a prior,** with `prior` and `prior_mean`. A prior also suits
#   a league, where all meet all, and {ref}`a forecast <season-forecast>` adds one by itself.
# - **WLS takes a single solve,** and is as good as MLE once every pair has many wins on each side.
#
# Why is `adaptive` not the default? It gets its lower error by bias: a truly outstanding item in a
# close field is pulled in with the rest. And through $\alpha$, results between other items change
# how your own record is read. For a forecast that is right. For a published table, we prefer a rule
# that can be stated before the games are played.

# %% tags=["remove-input"]
bk.verdict(
    "Q2",
    "answered" if aim_met else "open",
    ours=f"""WLS flattens the scores. On the dense graph, MLE with one virtual game an item has
    {share["smoothed"].min():.2f} to {share["smoothed"].max():.2f} of its error, and covers
    {cover["smoothed"].min():.1f}% to {cover["smoothed"].max():.1f}%. Elsewhere it can have
    {default["value"].max():.1f} times WLS's error. Learning the number of virtual games gives
    {typical["a"]:.2f} times on average, and {adaptive["value"].max():.1f} at worst.""",
    rule="""Answered if, with 100 items, 60 opponents and $b$ = 20, the default has at most half
    of WLS's squared error and covers 93% to 97% at every $k$ up to 10.""",
)
prior_wins = six[2, "prior"] < min(six[2, "wls"], six[2, "smoothed"])
bk.verdict(
    "Q3",
    "answered" if wiring_gap < 1e-9 and prior_wins else "open",
    ours=f"""A Gaussian prior is a resistor from each item to ground. With six games an item and
    $b$ = 2, a learned width gives a squared error of {six[2, "prior"]:.2f}, against
    {six[2, "wls"]:.2f} for WLS and {six[2, "smoothed"]:.2f} for the default. It flattens
    chains.""",
    rule="""Answered if the prior equals the grounded circuit, and a learned width beats WLS and the
    default on the sparse graph with close items.""",
)

# %% [markdown]
# ## Recap
#
# - WLS acts like a virtual game on every *pair*, which flattens the scores of a dense graph.
#   Firth's estimator and the default add one for every *item*, which removes most of the bias.
# - The default is always finite, and its intervals hold across the map. It overfits when items are
#   close and games are few, and shrinks too much when most games are mismatches.
# - A Gaussian prior is a resistor from each item to the ground. Its width can be learned. It
#   flattens schedules in which like meets like.
# - Learning the number of virtual games gains on most of the map and keeps a clear chain. No rule
#   improves on WLS everywhere.
#
# {doc}`The next chapter <beyond_pairs>` takes the circuit to data that are not plain wins and
# losses.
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
# **2.** In the same tournament, how many virtual games does the default add to a pair? How far does
# it put the unbeaten item above the others, if they are all level?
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
# item has $d$ opponents, for which spread $\tau$ of the true scores is that the best factor? Find
# the place on the map.
#
# :::{dropdown} Solution
# MLE's variance is about $4/d$, so the best factor is $\tau^2 / (\tau^2 + 4/d)$. That is 0.35 when
# $\tau^2 \approx 2.1/d$. Log-uniform weights have $\tau^2 = (\log b)^2/12$, so $d = 60$ gives
# $b \approx 2$. This is the top left cell of the map, where `adaptive` can at best draw level.
# :::
