# %% [markdown]
# # Can you trust the error bars?
#
# Ash beats Birch in 12 of 20 games. Now mark each game as ten times as important. Do we have 200
# games or 20? Software that takes weights for counts says 200, and its error bars are too short by
# a factor of three.
#
# Real results are tied, weighted, and played at somebody's home. The resistances of
# {doc}`resistance` allow for none of that. This chapter extends them with one formula, and then
# counts how often the intervals contain the truth. {doc}`The next <votes>` uses the same formula
# for votes that are not independent.

# %% tags=["parameters"]
seed = 0
trials = 400

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit

import bookkit as bk
import pairrank as pr
from pairrank.experiments import gallery, metrics, simulate
from pairrank.models.links import davidson_chances

counts = pr.Comparisons.from_counts

# %%
results = pd.DataFrame({"winner": ["Ash"] * 12 + ["Birch"] * 8, "times": 10})
results["loser"] = ["Birch"] * 12 + ["Ash"] * 8
_, as_counts = pr.fit(pr.read(results, count="times"), "mle").difference("Ash", "Birch")
_, as_weights = pr.fit(pr.read(results, weight="times"), "mle").difference("Ash", "Birch")

# %% tags=["remove-input"]
assert np.isclose(as_weights / as_counts, np.sqrt(10))
bk.glue(as_counts=as_counts, as_weights=as_weights)

# %% [markdown]
# The standard error of the gap is {glue:text}`as_counts:.2f` if each game happened ten times, and
# {glue:text}`as_weights:.2f` if it only matters ten times as much.
#
# (error-bars-formula)=
# ## One formula
#
# A fit balances the residuals. Let row $r$ of the data have the result $y_r$, the chance $p_r$, the
# importance weight $u_r$, and the vector $d_r$ that is $+1$ and $-1$ at its two items. The fit
# is the zero of $g(s) = \sum_r u_r (y_r - p_r)\,d_r$. Near the true scores $s$,
# $g(\hat s) \approx g(s) - L(\hat s - s)$, where $L$ is the Laplacian with conductances
# $u_r p_r(1-p_r)$. So $\hat s - s \approx L^+ g(s)$, and
#
# $$
# \operatorname{Cov}(\hat s) \approx L^+ M L^+ ,
# $$ (error-bars-sandwich)
#
# where $M$ is the covariance of $g(s)$. This is called a sandwich. For plain games $M = L$, and it
# collapses to $L^+$. Each complication changes only the filling $M$.
#
# **Counts and weights.** A row that *happened* $u$ times is $u$ independent games, so $M = L$
# still. A row that *matters* $u$ times as much is one game, whose term has variance $u^2 p(1-p)$.
# Then $M$ is a second Laplacian with those conductances, and multiplying all weights by 100 cancels
# out. A prior's wires are added to both $L$ and $M$.
#
# **Ties.** With a tie as half a win, $y^2 = y$ except in a tie, where it is $y - 1/4$. So if ties
# have chance $t$, the variance of $y$ is $p(1-p) - t/4$: less than a coin's. So $M$ is $L$ with
# each conductance multiplied by a dispersion $\phi \le 1$. One $\phi$ for the whole data set will
# not do: masters draw far more often than beginners, and would make the beginners look precise.
# Item $i$'s own games give
#
# $$
# \phi_i = \frac{S_i}{S_i + T_i/4},
# $$
#
# where $T_i$ is its number of ties and $S_i$ is its sum of squared residuals, plus an average
# game's $p(1-p)$ for the one that its fitted score hides. We steady this with five more games at
# the mean $\phi_i$ of the item's group, and give each pair the larger value of its two items.
# Without ties every $\phi_i$ is exactly 1. The scores being estimated are those whose $p$ is the
# expected share of the points.
#
# **A first side.** The home effect $\gamma$ is one more parameter, so $d_r$ gains an entry, 1
# unless the ground is neutral. $L$ gains a row and a column, and the formula stands.
#
# ## Counting the hits
#
# Each trial draws 12 items with $b = 10$, and about 1,200 results in one of the ways below. We
# fit with the default method, and record the share of 95% intervals that contain the true score.
# For comparison we fit the same results again, ignoring the complication.

# %% tags=["hide-input"]
N, GAMES = 12, 1200
everyone = gallery.complete(N)


def schedule(rng, games=GAMES):
    a = rng.integers(N, size=games)
    return a, (a + rng.integers(1, N, size=games)) % N


def scores_for(shares):
    """The scores that endless data would give, when each pair's expected result is this."""
    return pr.fit(counts(everyone.a, everyone.b, shares, 1 - shares), "mle").strengths


def plain(rng, s):
    a, b = schedule(rng)
    won = rng.random(GAMES) < expit(s[a] - s[b])
    return s, pr.fit(counts(a, b, won, ~won)), None


def home(rng, s):
    """Stronger sides host more often, and a fifth of the games are on neutral ground."""
    a, b = schedule(rng)
    a, b = np.where(rng.random(GAMES) < expit(s[a] - s[b]), [a, b], [b, a])
    neutral = rng.random(GAMES) < 0.2
    won = rng.random(GAMES) < expit(s[a] - s[b] + 0.5 * ~neutral)
    data = counts(a, b, won, ~won, neutral=neutral)
    return s, pr.fit(data), pr.fit(data, home=False)


def repeated(rng, s):
    a, b = schedule(rng, GAMES // 4)
    won = rng.binomial(4, expit(s[a] - s[b]))
    return s, pr.fit(counts(a, b, won, 4 - won)), pr.fit(counts(a, b, won / 4, 1 - won / 4))


def weighted(rng, s):
    (a, b), weight = schedule(rng), rng.lognormal(sigma=0.8, size=GAMES)
    won = rng.random(GAMES) < expit(s[a] - s[b])
    as_counts = counts(a, b, weight * won, weight * ~won)
    return s, pr.fit(counts(a, b, won, ~won, weight=weight)), pr.fit(as_counts)


def tied(rng, s):
    """Davidson's model, in which even sides tie 60% of their games."""
    a, b = schedule(rng)
    won, tie, lost = rng.multinomial(1, np.transpose(davidson_chances(s[a] - s[b], 3))).T
    win_chance, tie_chance, _ = davidson_chances(everyone.gaps(s), 3)
    as_coins = counts(a, b, won + tie / 2, lost + tie / 2)
    truth = scores_for(win_chance + tie_chance / 2)
    return truth, pr.fit(counts(a, b, won, lost, tie)), pr.fit(as_coins)


SETTINGS = {
    "Plain games": plain,
    "Home advantage": home,
    "Counts of four": repeated,
    "Importance weights": weighted,
    "Many ties": tied,
}


def hits(rng):
    for setting, draw in SETTINGS.items():
        truth, ours, naive = draw(rng, simulate.scores(N, 10, rng))
        table = ours.table().sort_values("item")
        true_rank = (-truth).argsort().argsort() + 1
        yield {
            "setting": setting,
            "ours": np.mean((table.lower <= truth) & (truth <= table.upper)),
            "ranks": np.mean((table.rank_lower <= true_rank) & (true_rank <= table.rank_upper)),
            "naive": naive and np.mean(np.abs(naive.scores - truth) <= 1.96 * naive.se),
        }


results = simulate.repeat(hits, trials, seed)
ours, ranks = (metrics.summarise(results, "setting", column) for column in ("ours", "ranks"))
naive = metrics.summarise(results.dropna(), "setting", "naive").reindex(ours.index)

# %%
fig, ax = plt.subplots(figsize=(6.8, 3.4))
ax.axvspan(93, 97, color="#DDDDDD", linewidth=0)
for shift, summary, look in [
    (-0.13, ours, bk.style("auto", label="As pairrank reports")),
    (0.13, naive, {"label": "Complication ignored", "color": bk.COLOURS[1], "marker": "x"}),
]:
    margin = 100 * (summary.upper - summary.value)
    rows = np.arange(len(summary)) + shift
    ax.errorbar(100 * summary.value, rows, xerr=margin, **look | {"linestyle": ""})
ax.set_yticks(range(len(ours)), ours.index)
ax.invert_yaxis()
ax.set(xlabel="95% intervals that contain the true score (%)", ylabel="How the data arose")
fig.legend(loc="outside lower center", ncols=2)
bk.figure(
    fig,
    "error-bars-coverage",
    caption=f"""The grey band is 93% to 97%. Ignoring weights makes intervals too short,
    and ignoring counts or ties makes them too long. Means of {trials} trials, with 95%
    intervals.""",
    alt="Coverage in five settings. The reported intervals sit in or beside the band around 95%, "
    "while the naive ones range from about 80% to 100%.",
)

# %% tags=["remove-input"]
assert ours.value.between(0.92, 0.98).all() and naive.value["Importance weights"] < 0.9
assert (naive.value[["Counts of four", "Many ties"]] > 0.98).all()
assert ranks.value.min() > 0.97
bk.glue(lowest=ours.value.min(), highest=ours.value.max())
bk.glue(ranks_lowest=ranks.value.min(), ranks_highest=ranks.value.max())

# %% [markdown]
# Coverage runs from {glue:text}`lowest:.1%` to {glue:text}`highest:.1%`.
# The sandwich measures noise. Where games are few or the schedule is thin, the default also allows
# for {ref}`its doubts about its prior <default-errors>`.
#
# ## From scores to ranks
#
# It is tempting to call two items tied when their intervals overlap. Here is why we do not. Ash and
# Birch have met a million times, and Yew has played Ash 20 times.

# %%
newcomer = pr.fit(counts(["Ash", "Yew"], ["Birch", "Ash"], [550_000, 12], [450_000, 8]), "mle")
table = newcomer.table()
bk.table(table[["item", "score", "lower", "upper", "rank_lower", "rank_upper"]], index=False)

# %% tags=["remove-input"]
gap, gap_error = newcomer.difference("Ash", "Birch")
assert table.lower[1] < table.upper[2] and table.rank_upper[1] == table.rank_lower[2] == 2
bk.glue(sureness=gap / gap_error)

# %% [markdown]
# Scores sum to zero, so the doubt about Yew leaks into all three, and the intervals of Ash and
# Birch overlap. Yet their gap is {glue:text}`sureness:.0f` of its own standard errors. So ranks
# come from gaps: an item's best rank is one more than the number of rivals surely above it, each
# gap being judged against its own 95% margin, and its worst rank is found likewise.
#
# In the trials above, these intervals held the true rank between {glue:text}`ranks_lowest:.1%` and
# {glue:text}`ranks_highest:.1%` of the time. They err on the safe side, because a wrong call needs
# a gap that is both significant and of the wrong sign. The exception is a field of nearly equal
# items, which the second exercise takes up.
#
# ## Recap
#
# - Every error bar in pairrank is the sandwich $L^+ML^+$, and the kind of data decides $M$.
# - Counts add information, and importance weights do not. Ties shorten intervals.
# - Rank intervals come from the errors of gaps.
#
# ## Exercises
#
# **1.** Two items play $k$ games with importance weights $u_r$. How many plain games is that worth?
#
# :::{dropdown} Solution
# For the gap, {eq}`error-bars-sandwich` gives $\sum u_r^2 / \big((\sum u_r)^2 p(1-p)\big)$. That is
# the variance of $(\sum u_r)^2 / \sum u_r^2$ plain games, which is at most $k$, with equality only
# for equal weights.
# :::
#
# **2.** Twenty items are almost exactly equal. How often does the true best have a rank interval
# that starts at 1?
#
# :::{dropdown} Solution
# It does unless one of 19 rivals is surely above it, and each is with chance 2.5%. So the union
# bound promises only $1 - 19 \times 0.025$, a little over a half. The gaps are positively
# correlated, which helps, but the chance stays well under 95%. The intervals judge one gap at a
# time, and are not a simultaneous guarantee.
# :::
