# %% [markdown]
# # How the default works
#
# A club runs a ladder. A player challenges someone a few rungs higher, and takes that rung by
# winning. After a season, those at the top have mostly played each other, and have beaten those
# below. Does that show that they are better?
#
# It does not. A ladder of equal players looks just the same, because it is the wins that put people
# at the top. Yet in a league whose divisions were drawn up from last year's form, the same pattern
# is real evidence. An estimator with no options has to cope with both.
#
# This chapter builds the library's default, `method="auto"`, in three steps: a posterior mean, a
# prior whose width is learned, and a check on that prior against the schedule. It uses
# {ref}`the Gaussian prior <few-priors>` of the last chapter. {doc}`The next chapter <accuracy>`
# tests the result.

# %% tags=["parameters"]
seed = 0
trials = 30

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

import bookkit as bk
import pairrank as pr
from pairrank.experiments import metrics, schedules, simulate

# %% [markdown]
# (default-two-priors)=
# ## Each prior is fooled by some schedule
#
# Every finite estimate *shrinks*: it moves the scores toward each other, as a prior would. The last
# chapter had two ways to do so. Virtual games shrink the *gap* between each two opponents, and are
# wires along the schedule. A Gaussian prior shrinks each *score* toward the mean, and is a wire
# from each item to ground. We try both, and the default, on two tournaments of 100 players.
#
# - In the **ladder**, the true scores have a standard deviation of 0.5, and the first order is
#   random. There are 1,500 challenges.
# - In the **divisions**, the standard deviation is 2.5. The players are sorted into three divisions
#   by their true scores. All meet within a division, and 40 games cross each border.

# %%
FITS = {
    "smoothed": {"method": "smoothed"},
    "prior": {"method": "smoothed", "prior": "learn"},
    "auto": {},
}


def two_tournaments(rng):
    close, wide = (simulate.normal_scores(100, spread, rng) for spread in (0.5, 2.5))
    yield "Ladder", close, schedules.ladder(close, 1500, 3, rng)
    yield "Divisions", wide, schedules.divisions(wide, 3, 40, rng)


# %%
fig, axes = plt.subplots(1, 2, figsize=(7.4, 4.2))
examples = list(two_tournaments(np.random.default_rng((seed, 0))))
for ax, (name, truth, data) in zip(axes, examples, strict=True):
    ends = [truth.min(), truth.max()]
    ax.plot(ends, ends, **bk.style("truth"))
    for method, options in FITS.items():
        look = bk.style(method, linestyle="", markersize=5.5 if method == "auto" else 3.5)
        ax.plot(truth, pr.fit(data, **options).scores, **look)
    ax.set(title=name, xlabel="True score")
axes[0].set_ylabel("Estimated score")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
bk.figure(
    fig,
    "default-fooled",
    caption="""One tournament of each kind. On the ladder, virtual games (smoothed MLE) spread the
    players far too widely. Among divisions, the Gaussian prior puts all three at about one level.
    The default is near the truth in both.""",
    alt="""Estimated against true scores. On the left one method's points scatter far above and
    below the diagonal. On the right another's form three flat, separate clouds.""",
)


# %% tags=["hide-input"]
def both_errors(rng):
    for name, truth, data in two_tournaments(rng):
        for method, options in FITS.items():
            error = metrics.squared_error(pr.fit(data, **options).scores, truth) / 100
            yield {"schedule": name, "method": bk.METHODS[method].label, "error": error}


errors = simulate.repeat(both_errors, trials, (seed, 1))
errors = errors.pivot_table("error", "method", "schedule", sort=False)
bk.table(errors.rename_axis(index="Squared error per item", columns=None))

# %% tags=["remove-input"]
times_best = errors / errors.min()
assert times_best["Ladder"].iloc[0] > 5 and times_best["Divisions"].iloc[1] > 5
assert times_best.iloc[2].max() < 2.2
bk.glue(trials=trials, default_worst=times_best.iloc[2].max())

# %% [markdown]
# Over {glue:text}`trials` tournaments of each kind, either prior is many times worse than the other
# on one of them. The default is within a factor of {glue:text}`default_worst:.1f` of the best on
# both. The two failures have different causes.
#
# **A schedule that reacts to results** chooses each pair from the results so far. Ladders, Swiss
# tournaments, knockouts and online matchmaking all do. The probability of the whole record is then
#
# $$
# \prod_{\text{games}} \Pr(\text{pair} \mid \text{earlier results})\;
# \Pr(\text{result} \mid s) .
# $$
#
# The first factor does not involve the scores $s$, so the likelihood is the same as if the schedule
# had been fixed. Hence a prior that describes the players *before the games* gives a correct
# posterior. Wires to ground are such a prior.
#
# Why then does smoothed MLE fail? A ladder moves each winner above the loser, so even among equals
# the higher of two neighbours has usually beaten the lower. Luck is sorted into a gentle slope, and
# the likelihood adds that slope up over a hundred rungs. Wires along the schedule hardly resist,
# since they ask only that each gap be small. Wires to ground do, since they ask that of each score.
#
# **A schedule that is sorted by outside knowledge** is the opposite case. Who meets whom depends on
# $s$ itself, so it is evidence, and wires to ground ignore it. Each division's players win about
# half their games, and the few border games cannot outweigh a hundred wires that all lead to the
# same ground.
#
# The default starts from wires to ground, which luck cannot fool, and then checks for sorting.
#
# (default-mean)=
# ## Step 1: the mean, and not the mode
#
# Take the prior $s_i \sim N(0, \tau^2)$. The last chapter found the most probable scores, the
# posterior *mode*. The least squared error belongs to the posterior *mean*, and with few games the
# two differ. A win rules out low scores and says little about high ones, so the posterior is
# skewed, and its mean lies further out than its mode.
#
# The mean is an integral over $n$ dimensions, which we approximate by a simplified form of
# *expectation propagation* {cite:p}`minka2001`. The idea is to judge each game against what all the
# *other* games say of its gap. That makes two changes to the likelihood.
#
# **The link is flatter.** If a gap is normal with mean $\Delta$ and variance $V$, then the chance
# of a win, averaged over the gap, is close to
#
# $$
# \sigma(\kappa \Delta), \qquad \kappa = \frac{1}{\sqrt{1 + \pi V/8}} .
# $$ (default-blur)
#
# **The surprise is larger.** A fit has already moved toward each result, by that game's leverage
# $c\,\Omega$. Here $c$ is the conductance of the one game, and $\Omega$ is the posterior variance
# of its gap: the effective resistance across it, with the ground wires in place. As in
# leave-one-out regression, the residual that the other games would see is the fitted one times
#
# $$
# r = \frac{1}{1 - c\,\Omega} ,
# $$
#
# and the variance that they leave is $V = r\,\Omega$. So a game with the result $y$, which is 1 or
# 0, and with $p = \sigma(\kappa\Delta)$, has
#
# $$
# \begin{aligned}
# \text{flow} \quad f &= r\,\kappa\,(y - p), \\
# \text{conductance} \quad c &= r\,\kappa^2\,p\,(1 - p).
# \end{aligned}
# $$ (default-terms)
#
# A pair's flow and its conductance $c_{ij}$ are the sums over its games. With $\kappa = r = 1$
# these are the terms of plain maximum likelihood. Newton's method goes on as before: it adds
# $(L + I/\tau^2)^{-1}(Bf - s/\tau^2)$ to the scores, and then brings $\kappa$ and $r$ up to date.
#
# Here is a case that we can also integrate. Ash beats Birch in their only game, and $\tau = 1.5$,
# so that their gap has the prior variance $2\tau^2$. The circuit is the game, in parallel with the
# path through the ground.

# %%
tau = 1.5
gap, c = 0.0, 0.25
for _ in range(20):
    omega = 1 / (c + 1 / (2 * tau**2))
    r = 1 / (1 - c * omega)
    kappa = 1 / np.sqrt(1 + np.pi * r * omega / 8)
    p = expit(kappa * gap)
    flow, c = r * kappa * (1 - p), r * kappa**2 * p * (1 - p)
    gap += (flow - gap / (2 * tau**2)) / (c + 1 / (2 * tau**2))

# %% tags=["hide-input"]
one_game = pr.Comparisons.from_counts(["Ash"], ["Birch"], 1, 0)
prior_gaps = np.sqrt(2) * tau * ndtri((np.arange(10_000) + 0.5) / 10_000)
gaps = {
    "The exact mean": np.average(prior_gaps, weights=expit(prior_gaps)),
    "The mode": pr.fit(one_game, "mle", prior=tau).difference("Ash", "Birch")[0],
    "Our approximate mean": gap,
}
bk.table(pd.Series(gaps, name="Gap").rename_axis("Estimate").to_frame())

# %% tags=["remove-input"]
exact, mode, ours = gaps.values()
assert abs(ours - exact) < 0.4 * abs(mode - exact)

# %% [markdown]
# The resistances $\Omega$ would cost a matrix inverse at every step. But wires to ground drain a
# current within a few steps, so loops matter little, and we use the rules for series and parallel
# wires as if there were none. Let $G_{i \to j}$ be the conductance to ground that $i$ finds through
# its edge to $j$. It is that edge in series with $\rho_{j \setminus i}$, the resistance of all
# of $j$'s other ways to ground in parallel:
#
# $$
# \begin{aligned}
# \frac{1}{G_{i \to j}} &= \frac{1}{c_{ij}} + \rho_{j \setminus i}, \\
# \frac{1}{\rho_{j \setminus i}} &= \frac{1}{\tau^2} + \sum_{k \ne i} G_{j \to k} .
# \end{aligned}
# $$ (default-tree)
#
# One sweep over the edges at each Newton step is enough to keep up. Then a score's variance $u_i$
# and a gap's variance $\Omega_{ij}$ are given by
#
# $$
# \begin{aligned}
# \frac{1}{u_i} &= \frac{1}{\tau^2} + \sum_j G_{i \to j}, \\
# \frac{1}{\Omega_{ij}} &= c_{ij} + \frac{1}{\rho_{i \setminus j} + \rho_{j \setminus i}} .
# \end{aligned}
# $$
#
# This is known as Gaussian belief propagation. It is exact on a tree. Only the fit uses it: the
# error bars come from the true circuit.
#
# (default-width)=
# ## Step 2: learning the width
#
# The width $\tau$ is learned from the results, which is called *empirical Bayes*. We use MacKay's
# rule {eq}`few-mackay`: $\tau^2$ is the sum of the squared scores over $n_{\text{eff}}$, the number
# of scores that the games determine. Item $i$ counts for $1 - u_i/\tau^2$ in that number, which is
# the share of its prior variance that its games have removed.
#
# Some tournaments say nothing of $\tau$. In a knockout without byes, every result is equally likely
# beforehand, whatever the spread. So $\tau$ needs a prior of its own, and we take an exponential
# one with the mean $A = 0.7$. The most probable $\log\tau$ then satisfies
#
# $$
# \tau^2 = \frac{\lVert \hat s \rVert^2 + \tau^2}{n_{\text{eff}} + \tau/A} ,
# $$ (default-mackay)
#
# which gives $\tau = A$ when there are no games. The mean of Step 1 matters most here. With the
# mode in its place, the scores are too small, so $\tau$ is too small, and so the scores are smaller
# still. We try both on Swiss tournaments of 100 players and seven rounds, in which each round pairs
# those with equally many wins.


# %% tags=["hide-input"]
def swiss_widths(rng):
    for spread in (0.25, 1, 2, 3):
        data = schedules.swiss(simulate.normal_scores(100, spread, rng), 7, rng)
        yield {
            "True spread": spread,
            "Learned at the mode": pr.fit(data, **FITS["prior"]).prior_width,
            "Learned at the mean": pr.fit(data).prior_width,
        }


widths = simulate.repeat(swiss_widths, trials, (seed, 2)).drop(columns="trial")
widths = widths.groupby("True spread").mean()
bk.table(widths)

# %% tags=["remove-input"]
found = widths.div(widths.index, axis=0)
assert (found.iloc[2:, 0] < 0.5).all() and found.iloc[2:, 1].between(0.55, 0.8).all()
assert (found.iloc[0] > 1.3).all()

# %% [markdown]
# The mode finds less than half of a wide spread, and the mean about two thirds. Neither can see
# that a spread is tiny: a Swiss tournament, like a knockout, gives much the same totals whatever
# the spread, so both stay near their prior guess.
#
# Part of the shortfall is deliberate. Our approximation, as it stands, slightly favours wide
# spreads, and on a large knockout nothing would stop that. So the fit uses only $0.8\,\Omega$ in
# $r$ and $V$, which tips the balance the other way.
#
# A normal prior has thin tails. If 200 players are nearly equal and one has won 50 games out of 50,
# it would shrink that one with the rest. So the default looks for **outliers**. Write
# $\phi_i = 1 - u_i/\tau^2$. An item's own games put it at $\tilde s_i = \hat s_i / \phi_i$, and
# under the prior that has the variance $\tau^2/\phi_i$. This gives it a $z$-score. The largest of
# $n$ squared $z$-scores is about $2\log n$, so we set the bar at $z_*^2 = 2\log n + 2$. An item
# beyond the bar gets the wider prior variance
#
# $$
# \tau^2 + \tilde s_i^2\,\bigl(1 - z_*^4/z_i^4\bigr) ,
# $$
#
# and $\tau$ is learned again.
#
# (default-levels)=
# ## Step 3: putting back the levels
#
# So far we have a good estimator for any schedule that is not sorted. In a sorted one, each part of
# the schedule has its own **level**, the mean score of the items there, and the prior has pulled
# the levels together. In the spirit of the test of {cite:t}`hausman1978`, we fit with the prior and
# without it, and ask whether the difference is larger than its noise.
#
# Without the prior, one Newton step would move the scores by $L^+ \hat s/\tau^2$. Most of that
# step only restores each item's own luck, which we do not want. Sorting shows in the part that an
# item shares with its opponents. So we apply an averaging matrix $F$, which five times over moves
# each value halfway to the mean of its opponents' values, and then centres the result. In that
# mean, opponent $j$ has a weight in proportion to $k_{ij}(1/k_i + 1/k_j)$, where $k_i$ counts all
# of $i$'s games. The result is the **shift**:
#
# $$
# x = F L^+ \hat s / \tau^2 .
# $$ (default-shift)
#
# On a well-mixed schedule, averaging leaves almost nothing. Among divisions, $x$ is nearly constant
# within each, and is the amount by which the prior has moved that division.
#
# The shift is noisy, since it rests on the few games between divisions. It is a linear function of
# the maximum likelihood scores, whose covariance is $L^+$. So if the same games were played again,
# it would vary with the covariance
#
# $$
# \Sigma = T L^+ T^\top, \qquad T = F\,(I + \tau^2 L)^{-1} .
# $$
#
# If all levels were equal, $\lVert x \rVert^2$ would have the mean $\operatorname{Tr} \Sigma$ and
# the standard deviation $\sqrt{2 \operatorname{Tr} \Sigma^2}$. So the part of it that chance could
# explain, allowing for $a$ standard deviations, is
#
# $$
# q_a = \frac{\operatorname{Tr} \Sigma + a \sqrt{2 \operatorname{Tr} \Sigma^2}}
# {\lVert x \rVert^2} .
# $$
#
# As in the estimator of {cite:t}`james1961`, about $1 - q_0$ of the shift is real. We add a share
# $\alpha$ of it to the scores. But a ladder's luck gives a large shift too, and results with no
# order in time cannot always tell luck from sorting. So $\alpha$ depends on whether the schedule
# *looks* fixed in advance. There are two signs of that.
#
# - **The same few opponents, met equally often.** On a ladder, luck moves a player as a random walk
#   does, by about $\sqrt{k_i}$ rungs in $k_i$ games. So a player meets more than $\sqrt{k_i}$
#   opponents, and some of them far more often than others. In a fixed chain neither happens.
# - **A shift that changes only at a few borders.** A rule that reacts treats all games alike, so
#   its shift changes across most pairs. Among divisions it changes only from one to the next.
#
# With either sign we take $\alpha = 1 - q_3^2$, which is nearly 1 once the shift is surely real.
#
# With neither we take $\alpha = 1 - q_{0.5}$, but no more than keeps $\lVert \alpha x\rVert^2$
# within 0.75 of the summed posterior variance $\sum_i u_i$, and within 0.75 of
# $\lVert \hat s \rVert^2$. This is *limited translation* {cite:p}`efron1971`. If the schedule did
# react and $\tau$ is right, then $\sum_i u_i$ is the expected squared error of the first two steps,
# so being fooled multiplies it by about 1.75 at most. It can cost more where $\tau$ is too large,
# as in a Swiss tournament of close players.
#
# A negative $\alpha$ counts as zero. Here is what the rule does in the two tournaments of
# {numref}`default-fooled`.

# %% tags=["hide-input"]
checks = {name: pr.fit(data).estimate.levels for name, _, data in examples}
shown = {
    name: {"Typical size of the shift": check.shift.std(), "Share added, α": check.share[0]}
    for name, check in checks.items()
}
bk.table(pd.DataFrame(shown))
assert checks["Ladder"].share[0] < 0.6 < checks["Divisions"].share[0]

# %% [markdown]
# :::{prf:algorithm} The default
# :label: default-algorithm
#
# For each connected group:
#
# 1. Start from $s = 0$ and $\tau = 0.7$, with $\kappa = r = 1$ and $G_{i \to j} = c_{ij}$.
# 2. Take Newton steps with the flows and conductances {eq}`default-terms` until $s$ settles. Before
#    each, sweep {eq}`default-tree` once, and update $\kappa$ and $r$ from $0.8\,\Omega$.
# 3. Move $\log\tau$ toward a solution of {eq}`default-mackay` by the secant method. Unless the move
#    is under 0.01, go back to 2.
# 4. If there are outliers, widen their priors, and repeat 2 and 3.
# 5. Compute the shift {eq}`default-shift` and its share $\alpha$, and return $s + \alpha x$.
# :::
#
# Each Newton step and each trace takes a few Laplacian solves, so the time is near-linear. If you
# give `fit` a prior's width, it skips all of this and returns the mode under that prior.
#
# :::{dropdown} The details that this leaves out
# The constants were chosen on the development part of {doc}`the benchmark <accuracy>`.
#
# *Steps 1 and 2*
#
# - The updates of $\kappa$ and $r$ are damped more and more, and $c\,\Omega$ is capped at $2/\pi$.
# - $\tilde s_i$ is kept within 4 of $\hat s_i$, and $\tau$ is at most 10. In MacKay's rule, an
#   outlier's score and its $\phi_i$ are multiplied by $\tau^2$ over its own prior variance.
# - Half wins and importance weights change how noisy a result is, so the log-likelihood is divided
#   by their typical effect on its variance. A finishing order has one $\kappa$ and one $r$.
# - The exact posterior gives equal scores to equal records in a round robin. Ours very nearly does,
#   and we make them equal.
#
# *Step 3*
#
# - In $L^+$, a pair's conductance is at least $\lvert f \rvert/(\lvert\Delta\rvert + 2)$, so that
#   the Newton step cannot overshoot an upset, and at least $k_{ij}(1/k_i + 1/k_j)/32$.
# - The two signs fade in gradually. The first is whole if the median item has under
#   $0.85\sqrt{k_i}$ opponents, and if the lower quartile of the pairs' games is over 0.6 of the
#   upper one. It is gone at 1.1 or at 0.45. For the second, let $g$ be the absolute gaps of $x$
#   over the pairs. It is whole if $\operatorname{mean}(g)^2/\operatorname{mean}(g^2)$ is under 0.2,
#   and gone at 0.3. The stronger sign multiplies $1 - q_3^2$, and $\alpha$ is the larger of that
#   and the share that needs no sign.
# - Averaging shortens a true shift by about $\lVert Fx \rVert/\lVert x \rVert$, so $1 - q_3^2$ is
#   divided by that. Then $\alpha$ can exceed 1.
# - $q_{0.5}$ is also computed with $x^\top L x$ and $L\Sigma$ in place of $\lVert x \rVert^2$ and
#   $\Sigma$, which suits many small leagues, and the smaller is taken. Each $q$ is raised by
#   $0.01 \sum_i u_i / \lVert x \rVert^2$, so that a negligible shift is ignored.
# :::
#
# (default-errors)=
# ## Error bars and chances
#
# The posterior covariance is $(L + I/\tau^2)^{-1}$, the resistances of the grounded circuit. It is
# right only if the prior is, so the default's error bars add three doubts about the prior.
#
# 1. **The levels.** They add $\Sigma$, and the square of the part of the shift that was not made.
#    On a ladder, the intervals then hold the truth whether its slope is luck or not. They are
#    scaled down where they would imply a field with a standard deviation above 4.
# 2. **The scale.** We fit a second time, with all of $\Omega$ and with a prior on $\tau$ that
#    favours wide spreads, up to 4 or twice the first fit's. The error bars add that fit's extra
#    variance, and the square of three quarters of the distance to it. An item whose $z_i^2$ is
#    above 2 gets a like allowance for the distance to $\tilde s_i$. This doubt only stretches the
#    scores, so it does not enter the intervals for ranks.
# 3. **Newcomers.** An item with far fewer games than the rest may not be like them, so its error
#    rests on its own games.
#
# Where the first or the second is larger than the posterior variance itself, the ranking says so.
# Here six players all meet ten times, and the better one always wins.

# %%
a, b = np.triu_indices(6, 1)
names = np.array(list("ABCDEF"))
no_upsets = pr.fit(pr.Comparisons.from_counts(names[a], names[b], 10, 0))
table = no_upsets.table()
bk.table(table[["item", "score", "lower", "upper", "rank_lower", "rank_upper"]], index=False)
print(*no_upsets.notices)

# %% tags=["remove-input"]
assert table.rank_lower.equals(table.rank_upper) and table.lower[0] < table.upper[5]

# %% [markdown]
# The order is certain and the scale is not, which is all that such results can say.
#
# `ranking.probability` averages over the posterior by {eq}`default-blur`, so two strangers with
# lucky and unlucky records do not get long odds. Its variance includes $\alpha$ times the doubt
# about the levels. `forecast` draws from the same posterior, and `suggest` seeks to narrow it.
#
# **Draws** count as half a win in the fit, so $p = \sigma(\kappa\Delta)$ is the expected share of a
# win. `ranking.outcomes` splits it into the chances $p - t/2$ of a win, $t$ of a draw and
# $1 - p - t/2$ of a loss, where
#
# $$
# t^2 = \eta^2\,(p - t/2)\,(1 - p - t/2) .
# $$
#
# That makes draws likeliest between equals. The number $\eta$ is set so that the fitted games
# expect as many draws as there were.
#
# **Sides.** Where a file's header names real sides, such as home and away, the default also fits
# the home effect $\gamma$. Its prior has the variance $0.3^2 + \hat\gamma^2$, with $\hat\gamma$
# from the round before, which shrinks a doubtful effect and leaves a plain one alone. It leaves the
# effect out, and says so, if one side never won, or if the same items mostly keep the same side and
# few games tell side from strength.
#
# **A caution.** Because the default learns from all the results, a game between others can change
# your score. On a thin schedule, a win can even lower it, by weakening the evidence of a slope. If
# prizes hang on a ranking, name a method such as `smoothed`, and fix the schedule first.
#
# ## Recap
#
# - A ladder sorts luck into a slope, which wires along the schedule hardly resist. Wires to ground
#   do, but they flatten a schedule that was sorted beforehand.
# - The default takes the posterior mean under wires to ground, and learns their strength. With few
#   games, the mode would find too little spread.
# - It then puts back the levels that the prior removed, as far as they stand clear of noise. Where
#   luck could have made them, it moves a typical score by less than a standard error.
# - Its error bars allow for the prior being wrong.
#
# ## Exercises
#
# **1.** In a knockout of four, the winners of two games meet in a final. Show that the results say
# nothing about $\tau$.
#
# :::{dropdown} Solution
# The prior treats the four alike. Each of the eight possible sets of results becomes any other when
# we swap the two players of a first game, or the two first games. So each has the probability 1/8,
# whatever $\tau$ is.
# :::
#
# **2.** Show that in the single game between Ash and Birch, $r$ stays bounded as $\tau$ grows.
#
# :::{dropdown} Solution
# There are no other games, so $V$ is the prior's $2\tau^2$, and $\kappa^2 V$ tends to $8/\pi$. With
# $\Omega = V/(1 + cV)$ and $c = r\kappa^2 p(1-p)$, the leverage is $\kappa^2 V p(1-p)$. That is
# at most $2/\pi$, so $r$ stays below 2.8. However vague the prior, one game cannot fix a gap: it
# gives only its sign.
# :::
#
# **3.** Two divisions of $m$ players each are well measured within, and joined by games of total
# conductance $c$. What share of the gap between the divisions does the Gaussian prior keep?
#
# :::{dropdown} Solution
# Treat each division as one node, whose $m$ wires to ground are in parallel. The path between the
# two through the ground has the conductance $m/(2\tau^2)$, so the share is $c/(c + m/(2\tau^2))$.
# With 20 players, eight even games ($c = 2$) and $\tau = 1$, that is a sixth.
# :::
