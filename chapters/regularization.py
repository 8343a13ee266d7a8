# %% [markdown]
# # When a guess beats the truth
#
# Weighted least squares (WLS) needs the variance of each pair's result. That depends on the very
# scores that we seek, so WLS guesses it from the result itself. Suppose that an oracle offers you
# the true variances instead. Should you accept?
#
# Often you should not. {cite:t}`hendrickx2023` reports that the guessed, or *empirical*, variances
# give the smaller error. The talk calls this implicit regularization, and leaves open why it
# happens and whether it can be put to use. This chapter reproduces the effect, derives it, and
# builds an estimator from the derivation.

# %% tags=["parameters"]
seed = 0
trials = 250
bias_trials = 1000

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import binom

import bookkit as bk
import pairrank as pr
from pairrank.experiments import gallery, metrics, simulate, theory

ORACLE = {"label": "True variances", "color": "#555555", "marker": "o", "linestyle": "--"}
EMPIRICAL = bk.style("wls", label="Empirical variances")

# %% [markdown]
# ## One pair
#
# Two items of weights 8 and 2 play ten games. The stronger should win eight, for a log ratio of
# $\log 4$. WLS takes the observed ratio $R$, estimates the variance by $\hat v = R + 2 + 1/R$, and
# gives the pair the weight $1/\hat v$. Here is the talk's table of the three likeliest results,
# with the changes (±) from eight wins. We count it as reproduced if every entry is within 5%, since
# the slide keeps only two or three digits.

# %%
wins = np.array([7, 8, 9])
R = wins / (10 - wins)
v = R + 2 + 1 / R
table = pd.DataFrame(
    {
        "Probability": binom.pmf(wins, 10, 0.8),
        "Log ratio": np.log(R),
        "± log": np.log(R) / np.log(4) - 1,
        "Variance": v,
        "Weight": 1 / v,
        "± weight": v[1] / v - 1,
    },
    index=[f"{count} wins" for count in wins],
)

# %% tags=["remove-input"]
changes = dict.fromkeys(["± log", "± weight"], "{:+.0%}")
bk.table(table, {"Probability": "{:.0%}"} | changes)
published = np.array(
    [
        [0.20, 0.85, -0.38, 4.76, 0.21, 0.30],
        [0.30, 1.38, 0, 6.25, 0.16, 0],
        [0.26, 2.19, 0.58, 11.11, 0.09, -0.43],
    ]
)
printed = published != 0
miss = np.abs(table.to_numpy()[printed] / published[printed] - 1).max()
assert miss < 0.05
bk.verdict(
    "W15",
    "holds" if miss < 0.05 else "does not hold",
    ours=f"""The weights are {1 / v[0]:.2f}, {1 / v[1]:.2f} and {1 / v[2]:.2f}. All
    {printed.sum()} entries are within {miss:.1%} of the slide's.""",
    rule="Holds if every entry of the table is within 5% of the published one.",
)

# %% [markdown]
# One win too many moves the log ratio further than one win too few, because the logarithm steepens
# towards a clean sweep. That same result gets the smallest weight. So the empirical variance plays
# down the errors that are largest.
#
# ## Three items
#
# A weight matters only when there is another route to weigh against. So the talk adds a third item.
# Items $I$ and $J$ have the weights 1 and 3 and play 100 games, of which $I$ should win 25. Both
# also play an item $K$, and those results are held at their expected values. The detour through $K$
# is then exactly right, and by the rule for parallel routes the error in the gap between $I$ and
# $J$ is
#
# $$
# \frac{c}{c + c_{\text{detour}}} \times (\text{error of } \log R_{IJ}),
# $$
#
# where $c$ is the conductance, true or empirical, given to the direct pair. There are only 101
# possible results, so we need no simulation ({numref}`regularization-three`). The talk's text does
# not give the weight of $K$. The claim holds if the empirical variance has the smaller mean squared
# error for every weight that we try, from 0.1 to 30.

# %%
triangle, outcomes = gallery.complete(3), np.arange(101)
chance = binom.pmf(outcomes, 100, 0.25)


def gap_errors(w_k):
    """The error in the gap from I to J after each possible result, with each kind of variance."""
    circuit = theory.Circuit(triangle, np.log([1, 3, w_k]), k=100)
    for count in outcomes:
        wins = np.r_[count, 100 * circuit.p[1:]]
        data = pr.Comparisons.from_counts(triangle.a, triangle.b, wins, 100 - wins)
        fits = {"true": circuit.least_squares(data), "empirical": pr.fit(data, method="wls").scores}
        yield {name: s[0] - s[1] + np.log(3) for name, s in fits.items()}


three = {w_k: pd.DataFrame(gap_errors(w_k)) for w_k in [0.1, 0.5, 2, 8, 30]}
mean_squares = pd.DataFrame({w_k: chance @ errors**2 for w_k, errors in three.items()}).T

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9))
likely = three[2].loc[10:40]
for name, look in {"true": ORACLE, "empirical": EMPIRICAL}.items():
    left.plot(likely[name], **look | {"marker": ""})
    right.plot(1000 * chance[likely.index] * likely[name] ** 2, **look | {"markersize": 4})
left.set(xlabel="Wins of $I$ in 100 games", ylabel="Error in the gap")
right.set(xlabel="Wins of $I$ in 100 games", ylabel="Probability × error² × 1,000")
fig.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=2)
bk.figure(
    fig,
    "regularization-three",
    caption="""The three-item experiment with $w_K = 2$, computed exactly. Left: the empirical
    variance damps the steep side of the error and slightly raises the gentle side. Right: what each
    result adds to the mean squared error. The saving on the left hump outweighs the cost on the
    right one.""",
    alt="""On the left a curved dashed line and a straighter solid one. On the right two humps, of
    which the solid curve lowers the first by more than it raises the second.""",
)

# %% tags=["remove-input"]
saving = 1 - mean_squares["empirical"] / mean_squares["true"]
assert (saving > 0).all()
bk.verdict(
    "W16",
    "holds" if (saving > 0).all() else "holds in part" if (saving > 0).any() else "does not hold",
    ours=f"""The empirical variance lowers the exact mean squared error by {saving.min():.1%} to
    {saving.max():.1%}, depending on the third item's weight.""",
    rule="Holds if the error is lower for each of five weights of the third item, from 0.1 to 30.",
)

# %% [markdown]
# ## Whole graphs
#
# Now all the results are random. We draw weights from 1 to 20 on four graphs, and give the same
# games to WLS and to the oracle. (The trial also runs a corrected WLS, which we come to below.) On
# a graph, one of the two *wins* at some $k$ if the whole 95% interval of the ratio of their squared
# errors is on its side of one. The claim holds if the empirical variances win on every graph at
# $k = 10$, 30 and 100.

# %%
games = [3, 10, 30, 100, 300]
graphs = {
    "Circle, 20 items": gallery.circle(20),
    "Grid, 20 items": gallery.grid(4, 5),
    "Complete, 20 items": gallery.complete(20),
    "Complete, 60 items": gallery.complete(60),
}


def contest(rng):
    for name, graph in graphs.items():
        scores = simulate.scores(graph.n, 20, rng)
        for k in games:
            data = simulate.comparisons(graph, scores, k, rng)
            fits = {m: pr.fit(data, method=m).scores for m in ("wls", "corrected_wls")}
            fits["oracle"] = theory.Circuit(graph, scores, k).least_squares(data)
            errors = {m: metrics.squared_error(fit, scores) for m, fit in fits.items()}
            yield {"graph": name, "k": k} | errors


results = simulate.repeat(contest, trials, (seed, 0))
against_oracle = metrics.summarise(results, ["graph", "k"], "wls", over="oracle").sort_index()


# %%
def draw_by_graph(ax, ratios):
    ax.axhline(1, color="k", linewidth=1)
    for name, marker in zip(graphs, "osD^", strict=True):
        bk.band(ax, games, *ratios.loc[name].to_numpy().T, label=name, marker=marker)
    ax.set(xscale="log", xlabel="Games a pair, $k$")
    ax.set_xticks(games, map(str, games))
    ax.minorticks_off()
    ax.legend()


fig, ax = plt.subplots()
draw_by_graph(ax, against_oracle)
ax.set_ylabel("Squared error: empirical / true variances")
bk.figure(
    fig,
    "regularization-observed",
    caption=f"""Below the line, the guess beats the truth. It does so on every graph once there are
    enough games, but it loses badly on a dense graph with few. Ratios of means over {trials}
    trials, with 95% intervals.""",
    alt="""Four curves against k. The circle and the grid stay below one. The complete graphs start
    above one and dip below it by thirty games.""",
)

# %% tags=["remove-input"]
tested = against_oracle.query("10 <= k <= 100")
won = tested["upper"] < 1
many = tested.query("k >= 30")["value"]
reversal = tested.loc[("Complete, 60 items", 10), "value"]
assert (many < 1.02).all() and reversal > 1.2 and won.any()
bk.verdict(
    "W14",
    "holds" if won.all() else "holds in part" if won.any() else "does not hold",
    ours=f"""At $k$ = 30 and 100, empirical variances give {many.min():.2f} to
    {many.max():.2f} times the squared error of true ones, on four graphs. On a complete graph of 60
    items at $k$ = 10 they give {reversal:.2f} times.""",
    rule="""Holds if the ratio's 95% interval is below one on all four graphs at $k$ = 10, 30 and
    100. In part if it is in some of these cases.""",
)

# %% [markdown]
# The effect is real, and it has limits. A good explanation has to account for its sign, for its
# weakness on the circle, and for its reversal on the large complete graph.
#
# (regularization-first-order)=
# ## The bias, to first order
#
# To {doc}`find the covariance <resistance>` we kept the terms of order $1/\sqrt k$ and found that
# both kinds of variance give the covariance $L^+$. The difference must lie in the next order. For
# each edge, with $W$ wins and the true conductance $c = k\,p(1-p)$, define
#
# $$
# \xi = \frac{W - kp}{c}, \qquad \theta = 2p - 1 .
# $$
#
# The **noise** $\xi$ has mean zero and variance $1/c$, exactly. The **tilt** $\theta$ says how
# one-sided the pair is, from $-1$ to $1$. The observed share of wins is $\hat p = p + p(1-p)\,\xi$,
# and Taylor's theorem gives the two things that WLS computes from it:
#
# $$
# \begin{aligned}
# &\log R \approx (s_i - s_j) + \xi + \tfrac12 \theta\, \xi^2 , \\
# &\hat c = k\,\hat p(1 - \hat p) \approx c\,(1 - \theta\, \xi).
# \end{aligned}
# $$ (regularization-taylor)
#
# These are the two changes in the first table, in symbols. The log ratio *exaggerates*: on average
# it overstates the favourite's lead by $\theta/2c$. The weight *leans against the noise*: it is low
# just when the favourite has been lucky.
#
# :::{prf:theorem} First-order bias
# :label: regularization-theorem
#
# Let $h_e = c_e \Omega_e$ be the leverage of an edge, and take products of vectors edge by edge. Up
# to terms of smaller order than $1/k$, the bias $\mathbb E\,\hat s - s$ is
#
# $$
# \begin{aligned}
# &L^+ B\, \big[\tfrac12\,\theta\big] && \text{(true),} \\
# &L^+ B\, \big[(h - \tfrac12)\,\theta\big] && \text{(empirical),} \\
# &L^+ B\, \big[\tfrac12\, h\,\theta\big] && \text{(MLE),}
# \end{aligned}
# $$
#
# for WLS with true and with empirical variances, and for maximum likelihood.
# :::
#
# :::{prf:proof}
# All three estimators have the same leading error, $L^+ B C \xi$, whose mean is zero. On the edges
# it makes the fitted noise $\hat\xi = B^\top L^+ B C \xi$. From the definition of $h$,
#
# $$
# \mathbb E\,[\xi_e \hat\xi_e] = \mathbb E\,[\hat\xi_e^2] = \Omega_e = h_e / c_e .
# $$
#
# Write $\eta$ for the next term of the error, of order $1/k$. In each case we put
# {eq}`regularization-taylor` in the estimator's equations and collect the terms that are quadratic
# in the noise.
#
# **True variances.** The equations are $B C\,(\log R - B^\top \hat s) = 0$. They give
# $L \eta = B\,[\tfrac12 c\,\theta\,\xi^2]$, and the bracket has the mean $\theta/2$.
#
# **Empirical variances.** Now $\hat c$ replaces $c$. Its error $-c\,\theta\,\xi$ multiplies the
# residual $\xi - \hat\xi$, so
#
# $$
# L \eta = B\,\big[\tfrac12 c\,\theta\,\xi^2 - c\,\theta\,\xi\,(\xi - \hat\xi)\big] .
# $$
#
# The bracket has the mean $\theta/2 - \theta\,(1 - h) = (h - \tfrac12)\,\theta$.
#
# **MLE.** The equations are $B\,(W - k\,\sigma(B^\top \hat s)) = 0$. The logistic function has
# $k\sigma' = c$ and $k\sigma'' = -c\,\theta$, so $L \eta = B\,[\tfrac12 c\,\theta\,\hat\xi^2]$. The
# bracket has the mean $h\,\theta/2$.
# :::
#
# MLE is infinite with a probability that vanishes exponentially, and its bias is taken over the
# other results. This derivation is ours, but the method is standard. Such expansions have long been
# used to compare MLE with the estimator of {cite:t}`berkson1944`, of which WLS is a case, and the
# third line is the bias that {cite:t}`firth1993` removes.
#
# In the language of circuits, each edge is a small current source, and the bias is the voltage that
# results. A positive multiple of $\theta$ pushes the favourite up and the underdog down.
#
# - **True variances always push the scores apart.** Nothing offsets the exaggeration.
# - **Empirical variances add a pull** of $(1 - h)\,\theta$. It beats the push wherever $h < 1/2$.
#   The mean leverage is $(n - 1)/m$ for $m$ edges, so that is typical once items have more than
#   four opponents.
# - **On a tree $h = 1$**, the pull vanishes, and all three agree. A long circle is nearly a tree.
# - **MLE lies halfway** between the two, and its bias fades as the graph gets denser.
#
# ### Checking the formulas
#
# A bias of order $1/k$ hides under noise of order $1/\sqrt k$, so a plain average would need
# millions of trials. We subtract the leading error $L^+ B C \xi$ from each estimate. That leaves
# the mean as it was, and removes nearly all of the noise.
#
# We also test the obvious use of the theorem. **Corrected WLS** fits WLS, evaluates the second
# formula at the fitted scores, and subtracts it. It is `method="corrected_wls"`, and should have no
# bias of this order.
#
# The formulas pass if, on a complete graph and a circle of eight items at $k$ = 4,000, every item's
# simulated bias is within 4.5 standard errors of its prediction. That allows for making 64
# comparisons at once. We count the talk's question as answered if they pass, and the correction
# removes at least three quarters of the bias.

# %%
scores = np.linspace(-1, 1, 8) * np.log(20) / 2
circuits = {
    "Complete graph": theory.Circuit(gallery.complete(8), scores, k=4000),
    "Circle": theory.Circuit(gallery.circle(8), scores, k=4000),
}


def remainders(rng):
    for name, circuit in circuits.items():
        data = simulate.comparisons(circuit.graph, scores, circuit.k, rng)
        fits = {
            m: pr.fit(data, method=m).scores.to_numpy() for m in ("mle", "wls", "corrected_wls")
        }
        leading = scores + circuit.linear_error(data)
        for method, fit in ({"oracle_wls": circuit.least_squares(data)} | fits).items():
            yield {"graph": name, "method": method, "remainder": fit - leading}


rests = simulate.repeat(remainders, bias_trials, (seed, 1))

# %%
fig, axes = plt.subplots(1, 2, figsize=(7.4, 4.2))
panels, checks = dict(zip(circuits, axes, strict=True)), {}
for (name, method), own in rests.groupby(["graph", "method"], sort=False):
    circuit, ax = circuits[name], panels[name]
    scaled, formula = circuit.k * np.stack(own["remainder"]), circuit.k * circuit.bias(method)
    middle, _, upper = np.transpose([metrics.mean(item) for item in scaled.T])
    look = {"oracle_wls": ORACLE, "wls": EMPIRICAL}.get(method) or bk.style(method)
    ax.plot(scores, formula, color=look["color"], linewidth=1.2)
    ax.errorbar(scores, middle, upper - middle, **look | {"linestyle": ""})
    ax.set(title=name, xlabel="True score")
    z = (middle - formula) / (scaled.std(axis=0, ddof=1) / np.sqrt(bias_trials))
    checks[name, method] = {"z": np.abs(z).max(), "size": np.linalg.norm(middle)}
axes[0].set_ylabel("Bias × $k$")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
bk.figure(
    fig,
    "regularization-bias",
    caption=f"""The formulas (lines) against simulation (markers: {bias_trials:,} trials, 95%
    intervals). A rising line spreads the scores, and a falling one shrinks them. Empirical
    variances shrink on the complete graph and spread on the circle. The correction removes
    both.""",
    alt="""Two panels of bias against true score, with markers lying on lines. On the complete graph
    the line for empirical variances falls while the others rise or stay flat.""",
)

# %% tags=["remove-input"]
checks = pd.DataFrame(checks).T
sizes = checks["size"].unstack()
left_over = (sizes["corrected_wls"] / sizes["wls"]).max()
assert left_over < 0.25
circle = circuits["Circle"]
bk.glue(worst_z=checks["z"].max(), removed=1 - left_over)
bk.glue(closing_leverage=circle.leverage[circle.conductance.argmin()])

# %% [markdown]
# The largest of the 64 discrepancies is {glue:text}`worst_z:.1f` standard errors
# ({numref}`regularization-bias`). On both graphs the correction removes at least
# {glue:text}`removed:.0%` of the bias, and what is left is within the noise of the simulation.
# The pull is strong even on this short circle, because the mismatch that closes it has a leverage
# of only {glue:text}`closing_leverage:.2f`.
#
# ## From bias to squared error
#
# Why should a pull lower the error? Because the bias depends on the scores, it acts on the noise
# too. An estimator that multiplies all scores by $0.9$ also multiplies their variance by $0.81$.
#
# The simplest case shows the size of this. Let the items be nearly equal, on a graph whose edges
# all have the leverage $h$. Then $\theta \approx B^\top s/2$ and $L \approx k BB^\top/4$, so
# $L^+ B \theta \approx 2s/k$. By {prf:ref}`regularization-theorem`, true variances stretch the
# scores by the factor $1 + 1/k$, and empirical ones by $1 + (2h - 1)/k$. So the squared errors have
# the ratio
#
# $$
# \frac{\text{empirical}}{\text{true}} \approx 1 - \frac{4\,(1 - h)}{k} .
# $$ (regularization-saving)
#
# We test this on graphs of equal items whose leverage runs from 1 down to 0.1
# ({numref}`regularization-leverage`).

# %%
even_graphs = [gallery.star(8), gallery.circle(8), *map(gallery.complete, [3, 4, 6, 10, 20])]
even = [theory.Circuit(graph, np.zeros(graph.n), k=200) for graph in even_graphs]


def savings(rng):
    for circuit in even:
        data = simulate.comparisons(circuit.graph, circuit.scores, circuit.k, rng)
        wls, oracle = pr.fit(data, method="wls").scores.to_numpy(), circuit.least_squares(data)
        saved = (oracle @ oracle - wls @ wls) / circuit.squared_error()
        yield {"h": circuit.leverage.mean(), "saving": circuit.k * saved}


saved = metrics.summarise(simulate.repeat(savings, 2 * trials, (seed, 2)), "h", "saving")

# %%
fig, ax = plt.subplots(figsize=(6.4, 3.7))
ax.plot([0, 1], [4, 0], **bk.style("theory", label="$4(1 - h)$"))
margin = saved["upper"] - saved["value"]
ax.errorbar(saved.index, saved["value"], margin, **bk.style("wls", label="Simulated", linestyle=""))
tags = ["star", "circle of 8", "triangle", *(f"complete, {n}" for n in (4, 6, 10, 20))]
for tag, (h, value) in zip(tags, saved["value"].items(), strict=True):
    ax.annotate(tag, (h, max(value, 4 * (1 - h))), (8, 4), textcoords="offset points", size=10)
ax.set(
    xlabel="Leverage of an edge, $h$", ylabel="Share of squared error saved × $k$", xlim=(0, 1.1)
)
ax.legend()
bk.figure(
    fig,
    "regularization-leverage",
    caption=f"""Among equal items, the gain from empirical variances is set by the leverage alone.
    Means of {2 * trials} trials at $k$ = 200, with 95% intervals.""",
    alt="Seven points along a line that falls from four at leverage zero to zero at leverage one.",
)
assert (np.abs(saved["value"] - 4 * (1 - saved.index)) < 2.5 * margin + 0.1).all()

# %% [markdown]
# So implicit regularization is shrinkage, at a rate set by how much each edge is checked by the
# rest of the graph. Like any shrinkage it has a price when the scores really differ: the squared
# bias. On a complete graph the total variance is of order $1/k$ however many items there are, while
# the squared bias is a sum over items, of order $n/k^2$. Once $n$ is large against $k$, the bias is
# most of the error.
#
# To first order the oracle's outward bias is at least as large, so the reversal in
# {numref}`regularization-observed` lies beyond this expansion. It comes from clean sweeps. With few
# games they are common, and counting one as $k$ wins to a half cuts the exaggeration short. That
# removes much of the oracle's bias, and leaves the pull on WLS with nothing to offset it.
#
# (regularization-corrected)=
# ## Does the correction pay?
#
# Removing a bias need not lower the error, since it also removes the shrinkage. We can say exactly
# when it does. Let $\beta(s)$ be the bias of WLS, and $\nabla\beta$ its matrix of derivatives. WLS
# is the corrected estimate plus $\beta(\hat s) \approx \beta(s) + \nabla\beta\,(\hat s - s)$.
# Expanding the square, to order $1/k^2$,
#
# $$
# \begin{aligned}
# &\mathbb E\,\|\hat s - s\|^2 - \mathbb E\,\|\hat s_{\text{corrected}} - s\|^2 \\
# &\quad \approx \|\beta\|^2 + 2 \operatorname{Tr}(\nabla\beta\, L^+) .
# \end{aligned}
# $$ (regularization-gain)
#
# This is the gain from correcting. Its first term is never negative. The second is positive where
# WLS spreads the scores, and negative where it shrinks them. We test this at $k$ = 100, with evenly
# spaced scores over a growing range.

# %%
ranges = [1, 2, 5, 10, 20]
spaced = np.linspace(-0.5, 0.5, 20)
ranged = {
    (name, b): theory.Circuit(graphs[name], spaced * np.log(b), k=100)
    for name in ["Circle, 20 items", "Complete, 20 items"]
    for b in ranges
}


def gains(rng):
    for (name, b), circuit in ranged.items():
        data = simulate.comparisons(circuit.graph, circuit.scores, circuit.k, rng)
        plain, corrected = (pr.fit(data, method=m).scores for m in ("wls", "corrected_wls"))
        before, after = metrics.squared_error([plain, corrected], circuit.scores)
        gain = before - after
        gain -= 2 * circuit.bias() @ circuit.linear_error(data)  # noise with a mean of zero
        yield {"graph": name, "b": b, "gain": gain / circuit.squared_error()}


gained = metrics.summarise(simulate.repeat(gains, trials, (seed, 3)), ["graph", "b"], "gain")
gained["predicted"] = [c.gain_from_correction() / c.squared_error() for c in ranged.values()]

# %%
fig, ax = plt.subplots(figsize=(6.4, 3.7))
ax.axhline(0, color="k", linewidth=1)
for name, marker, colour in [("Circle, 20 items", "o", 0), ("Complete, 20 items", "D", 2)]:
    own, colour = 100 * gained.xs(name), bk.COLOURS[colour]
    ax.plot(ranges, own["predicted"], color=colour, linewidth=1.2)
    margin = own["upper"] - own["value"]
    ax.errorbar(ranges, own["value"], margin, fmt=marker, color=colour, label=name)
ax.set(xscale="log", xlabel="Range of the weights, $b$")
ax.set_ylabel(r"Gain from correcting, % of $\mathrm{Tr}\,L^+$")
ax.set_xticks(ranges, map(str, ranges))
ax.minorticks_off()
ax.legend(loc="lower right", frameon=True)
bk.figure(
    fig,
    "regularization-range",
    caption=f"""The predicted gain (lines) and the simulated one (markers: {trials} trials, 95%
    intervals). On the complete graph the correction costs accuracy when the items are close, and
    gains it when they are far apart.""",
    alt="The circle's curve stays above zero. The complete graph's rises through zero.",
)

# %% [markdown]
# The formula gets the sign and, nearly, the size ({numref}`regularization-range`). It overshoots on
# the circle at $b = 20$, where the two extremes are neighbours and the weaker expects only five
# wins. The gains at $k$ = 100 are a few per cent, but they grow as the games get fewer.
# {numref}`regularization-payoff` shows the trials of {numref}`regularization-observed` again, with
# weights from 1 to 20.

# %%
corrected = metrics.summarise(results, ["graph", "k"], "corrected_wls", over="wls").sort_index()
fig, ax = plt.subplots()
draw_by_graph(ax, corrected)
ax.set(ylabel="Squared error: corrected / plain WLS", ylim=(0, None))
bk.figure(
    fig,
    "regularization-payoff",
    caption=f"""Below the line, the correction helps. It helps most on very thin and very dense
    graphs. Ratios of means over {trials} trials, with 95% intervals.""",
    alt="""Four curves that approach one as k grows. Three start well below one, and the grid's
    stays close to one throughout.""",
)

# %% tags=["remove-input"]
at_ten = corrected["value"].xs(10, level="k")
narrow = gained.loc[("Complete, 20 items", 1)]
assert narrow["upper"] < 0 < gained.loc[("Complete, 20 items", 20), "lower"]
assert np.allclose(gained["value"], gained["predicted"], atol=0.01, rtol=0.4)
assert at_ten["Complete, 60 items"] < 0.6 and at_ten["Circle, 20 items"] < 0.9
assert 0.9 < at_ten["Grid, 20 items"] < 1.1
bk.glue(
    dense_ten=at_ten["Complete, 60 items"],
    circle_ten=at_ten["Circle, 20 items"],
    grid_ten=at_ten["Grid, 20 items"],
    grid_leverage=19 / len(graphs["Grid, 20 items"].a),
)

# %% [markdown]
# With ten games a pair, the correction multiplies the squared error by {glue:text}`dense_ten:.2f`
# on the large complete graph, where WLS shrinks too much, and by {glue:text}`circle_ten:.2f` on the
# circle, where it spreads. On the grid the factor is {glue:text}`grid_ten:.2f`. There the mean
# leverage is {glue:text}`grid_leverage:.2f`, so push and pull nearly cancel and little is left to
# correct.

# %% tags=["remove-input"]
answered = checks["z"].max() < 4.5 and left_over < 0.25
assert answered
bk.verdict(
    "Q1",
    "answered" if answered else "open",
    ours=f"""Empirical variances pull the scores together, by $(1 - h)(2p - 1)$ on an edge of
    leverage $h$. Subtracting the derived bias removes at least {1 - left_over:.0%} of it at $k$ =
    4,000. That lowers the squared error by {1 - at_ten["Complete, 60 items"]:.0%} on a dense graph
    of unequal items at $k$ = 10, and raises it by {-narrow["value"]:.1%} among equal items at $k$ =
    100.""",
    rule="""Answered if every simulated bias is within 4.5 standard errors of the formula, and the
    correction removes at least three quarters of the bias.""",
)

# %% [markdown]
# ## Recap
#
# - A log ratio exaggerates the favourite's lead. An empirical weight leans against lucky results.
# - The net bias of WLS is $L^+ B\,[(h - \tfrac12)(2p - 1)]$: outward on thin graphs, inward on
#   dense ones.
# - Against true variances, empirical ones save about $4(1 - h)/k$ of the squared error among equal
#   items. They can lose on dense graphs of unequal items with few games.
# - Correcting the bias helps on thin graphs, and on dense ones whose scores are far apart. Among
#   nearly equal items on a dense graph, the bias was doing useful work.
#
# All of this is an expansion in $1/k$. {doc}`The next chapter <few_comparisons>` takes up the case
# of one or two games a pair.
#
# ## Exercises
#
# **1.** Show that adding half a win to *both* sides of every pair removes the exaggeration of
# $\log R$, to first order.
#
# :::{dropdown} Solution
# It changes $\log R$ by about $\frac{1}{2kp} - \frac{1}{2k(1-p)} = -\frac{\theta}{2c}$, which
# cancels the mean of the term $\tfrac12\theta\,\xi^2$ in {eq}`regularization-taylor`.
# :::
#
# **2.** So should WLS with empirical variances add those half wins?
#
# :::{dropdown} Solution
# Not on a dense graph. The half wins take $\theta/2$ from the bracket, which leaves the bias
# $L^+ B\,[(h - 1)\,\theta]$. On a tree that is zero. But where $h$ is small it is twice as large as
# before, because the exaggeration had been cancelling half of the pull.
# :::
#
# **3.** A second pass of WLS takes its variances from the first pass's fitted scores, not from each
# pair's own result. What is its bias?
#
# :::{dropdown} Solution
# The weight's error is now $-c\,\theta\,\hat\xi$. It multiplies the residual $\xi - \hat\xi$, and
# $\mathbb E\,[\hat\xi_e(\xi_e - \hat\xi_e)] = 0$. The pull is gone, and the bias is that of the
# true variances, $L^+ B\,[\theta/2]$. Better variances bring the oracle's fault with them.
# :::
