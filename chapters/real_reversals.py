# %% [markdown]
# # Are reversals and cycles real?
#
# Everything in the last three chapters was simulated. {cite:t}`mir2023` close their paper by saying
# that they had no real data to try. A few public data sets let us ask two separate questions. Does
# a decoy term predict what people choose better than {ref}`Luce's rule <beyond-orders>`, in which
# each option is chosen in proportion to its weight? And when real results contain cycles, are there
# more than chance would make?
#
# The first needs an experiment in which the menu changes. The second needs only a table of results,
# and a test that we will build and that you can run on your own.

# %% tags=["parameters"]
seed = 0
trials = 80

# %% tags=["hide-input"]
from itertools import combinations
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats
from scipy.special import expit, logit

import bookkit as bk
import pairrank as pr
from pairrank.experiments import metrics, simulate
from pairrank.experiments.choices import Choices, context_terms, cross_validate
from pairrank.experiments.protocol import beats, count_cycles
from pairrank.intransitivity import cycle_test

BLUE, RED = bk.COLOURS[:2]
GREY = bk.COLOURS[-1]

# %%
study = bk.datasets.decoy_choices()
bots = bk.datasets.rock_paper_scissors()
soccer = bk.datasets.soccer_agents()

# %% [markdown]
# ## People and decoys
#
# {cite:t}`noguchi2014` asked people to choose among three products, each described by two
# attributes, and shared the choices (CC BY 4.0). Two of the products, A and B, trade one attribute
# against the other. The third is there to tip the balance, in one of three ways:
#
# - **attraction:** it is a little worse than its target in both attributes;
# - **similarity:** it is almost the same as the target's rival;
# - **compromise:** it is more extreme than its target, which becomes the middle option.
#
# Each way has ten sets of products. For each way, a person saw either the menus meant to favour A
# or those meant to favour B. Under Luce's rule that cannot matter: the third option may take
# choices away, but it takes them from A and B in proportion.
#
# The attributes come in many units, such as pounds and hours. We rescale each set so that A sits at
# $(1, 0)$ and B at $(0, 1)$, with more always better. Like the study's authors, we keep
# the people who passed all its attention checks. We leave out one similarity set, whose lookalike
# is recorded with a value that would make it a decoy.

# %% tags=["hide-input"]
EFFECTS = ["attraction", "similarity", "compromise"]
products = study["choiceset"].query("choice_type in @EFFECTS")
products = products.assign(value=products["value"].str.extract(r"([\d.]+)")[0].astype(float))
points = {}
for key, rows in products.groupby(["choice_type", "choiceset_id"]):
    values = rows.pivot(index="alternative", columns="attribute", values="value")
    x = (values - values.loc["B"]) / (values.loc["A"] - values.loc["B"])
    # A is the better in one attribute only. Decoys are worse in both, which shows which.
    worse = x.mean().idxmax()
    x[worse] = 1 - x[worse]
    points[key] = x[[*x.columns.drop(worse), worse]]

shown = study["trial"].merge(study["participant"]).query("choice_type in @EFFECTS")
shown = shown.query("not (choice_type == 'similarity' and choiceset_id == 9)")
shown["favours"] = shown["third_alternative"].str[-1].str.upper()
# A trial is labelled by the option it favours, and a lookalike by the option it resembles.
shown["third"] = shown["third_alternative"].replace({"Sa": "Sb", "Sb": "Sa"})
assert ((shown["choice"] == shown["third"]) | shown["choice"].isin(["A", "B"])).all()
attentive = shown[shown["engaged"] == "yes"]


def as_choices(trials):
    menus = trials.groupby(["choice_type", "choiceset_id", "third"])
    terms = np.array(
        [
            context_terms(points[way, at].loc[["A", "B", third]], 0.01)
            for (way, at, third), _ in menus
        ]
    )
    menu, products = menus.ngroup(), trials.groupby(["choice_type", "choiceset_id"]).ngroup()
    options = np.c_[2 * products, 2 * products + 1, 2 * len(points) + menu]
    chosen = trials["choice"].map({"A": 0, "B": 1}).fillna(2).to_numpy(int)
    return Choices(trials["participant_id"], options, chosen, terms[menu])


choices = as_choices(attentive)
assert (choices.terms[:, :, 0].any(axis=1) == (attentive["choice_type"] == "attraction")).all()

between = attentive[attentive["choice"].isin(["A", "B"])]
shares = between.assign(a=between["choice"] == "A")
shares = shares.groupby(["choice_type", "favours", "participant_id"])["a"].mean()
rng = np.random.default_rng(seed)
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.9), width_ratios=[1, 1.25])
fig.get_layout_engine().set(wspace=0.08)
thirds = {"attraction": ("Da", 0, -17), "similarity": ("Sb", 34, -3), "compromise": ("Ca", -40, -3)}
for way, (third, *offset) in thirds.items():
    place = np.median([x.loc[third] for key, x in points.items() if key[0] == way], axis=0)
    left.plot(*place, "s", color=RED)
    left.annotate(way, place, offset, textcoords="offset points", color=RED, size=10, ha="center")
for name, place, offset in ("A", (1, 0), (5, 5)), ("B", (0, 1), (-13, 2)):
    left.plot(*place, "ko")
    left.annotate(name, place, xytext=offset, textcoords="offset points", weight="bold")
left.set(xlabel="Attribute 1", ylabel="Attribute 2", xlim=(-0.4, 2.2), ylim=(-1.25, 1.35))
left.set(aspect=1, title="Three ways to favour A")
for at, way in enumerate(EFFECTS):
    for side, favours, colour, marker in (-0.17, "A", BLUE, "o"), (0.17, "B", RED, "^"):
        own = shares[way, favours]
        jitter = rng.uniform(-0.09, 0.09, len(own))
        right.plot(at + side + jitter, own, marker, color=colour, alpha=0.25, markersize=4)
        value, _, upper = metrics.mean(own)
        label = None if at else f"Menu favours {favours}"
        right.errorbar(at + side, value, upper - value, fmt=marker, color=colour, ms=8, label=label)
right.set_xticks(range(3), EFFECTS)
right.set(xlabel="Kind of third option", ylabel="A's share of the choices of A or B")
right.legend(
    loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, handletextpad=0, columnspacing=0.6
)
people = attentive["participant_id"].nunique()
bk.figure(
    fig,
    "real-choices",
    caption=f"""Left: where the third option typically sits. Right: how {people} people chose, a
    faint mark for each, with means and 95% intervals. Under Luce's rule the two means of each pair
    would be equal.""",
    alt="""The attribute plane with A, B and three third options. Beside it, three pairs of
    means; in each, A's share is higher when the menu favours A, most of all for attraction.""",
)

# %% tags=["remove-input"]
pull = shares["attraction"].groupby("favours").mean()
assert pull["A"] > 0.5 > pull["B"]
bk.glue(people=people, choices=len(attentive), with_a=pull["A"], with_b=pull["B"])

# %% [markdown]
# That is a real reversal ({numref}`real-choices`). The same two products split
# {glue:text}`with_a:.0%` for A when the decoy is A's, and {glue:text}`with_b:.0%` when it is B's.
#
# ### Does the paper's model predict it?
#
# These are choices from three, so we extend {ref}`the decoy model <decoy-model>` in the way that
# Luce's rule extends BTL. Adding context terms to that rule is an established device
# {cite:p}`seshadri2019,tomlinson2021`. Option $i$ of a menu is chosen with probability
# proportional to
#
# $$
# \exp\Big(s_i + \beta_{\text{att}} \sum_{k \text{ decoy for } i} \delta_{ik}
# + \beta_{\text{sim}} \sum_{k \ne i} \log \delta_{ik} \Big).
# $$
#
# As before, $\delta_{ik}$ is the squared distance to another option $k$. The odds of A against B
# are then those of the paper's equation, except that each product has a free strength $s_i$ and
# each term its own weight. With both weights zero this is Luce's rule.
#
# As in the paper, the similarity term applies only to options of equal score $S_i$. We take those
# scores to be sums, as the paper allows, which makes them equal in the similarity menus, and also
# in the compromise menus. The last model below adds a term that the paper lacks: a bonus for being
# the middle option. The paper makes no claim about these data, so this is a test of its idea in a
# form that we chose.
#
# One person's choices are not independent, so we hold out **whole people**: fit on all but one,
# predict that one, and repeat. We will say that a term helps if it lowers the held-out log loss,
# with a 95% interval over people that excludes zero.

# %%
MODELS = {
    "Luce's rule": [],
    "+ attraction": EFFECTS[:1],
    "+ similarity (the paper's model)": EFFECTS[:2],
    "+ compromise": EFFECTS,
}
fits = {name: cross_validate(choices, terms) for name, terms in MODELS.items()}
loss = pd.DataFrame({name: fit.loss for name, fit in fits.items()})
loss = loss.groupby(attentive["participant_id"].to_numpy()).mean()
gains = -loss.diff(axis=1).iloc[:, 1:]

# %% tags=["hide-input"]
gain = {name: metrics.mean(gains[name]) for name in gains}
summary = {
    "Held-out log loss": loss.mean(),
    "Gain on the row above": {name: f"{g.value:.3f}" for name, g in gain.items()},
    "95% interval": {name: f"{g.lower:.3f} to {g.upper:.3f}" for name, g in gain.items()},
}
bk.table(pd.DataFrame(summary, index=pd.Index(MODELS, name="Model")), precision=3)

# %% tags=["remove-input"]
attraction, similarity, compromise = gain.values()
papers, full = (fit.effects for fit in list(fits.values())[2:])
everyone = as_choices(shown)
gain_all = pd.Series(cross_validate(everyone).loss - cross_validate(everyone, EFFECTS[:1]).loss)
gain_all = metrics.mean(gain_all.groupby(shown["participant_id"].to_numpy()).mean())
assert attraction.lower > 0 > similarity.lower and compromise.lower > 0 and gain_all.lower > 0
assert papers.loc["similarity", "lower"] < 0 < papers.loc["similarity", "upper"]
assert (full["estimate"] > 0).all() and abs(full.loc["similarity", "lower"]) < 0.02
own_menus = attentive[attentive["choice_type"] == "similarity"]
alone = as_choices(own_menus)
gain_own = pd.Series(cross_validate(alone).loss - cross_validate(alone, ["similarity"]).loss)
gain_own = metrics.mean(gain_own.groupby(own_menus["participant_id"].to_numpy()).mean())
assert gain_own.lower < 0 < gain_own.upper
bk.glue(own_gain=gain_own.value, own_low=gain_own.lower, own_high=gain_own.upper)
bk.glue(
    helped=int((gains["+ attraction"] > 0).sum()),
    everyone=shown["participant_id"].nunique(),
    gain_all=gain_all.value,
)
bk.verdict(
    "R8",
    ["does not hold", "holds in part", "holds"][(attraction.lower > 0) + (similarity.lower > 0)],
    ours=f"""On {people} held-out people, the attraction term gains {attraction.value:.3f} nats a
    choice on Luce's rule (95% interval {attraction.lower:.3f} to {attraction.upper:.3f}). The
    similarity term adds {similarity.value:.3f} ({similarity.lower:.3f} to
    {similarity.upper:.3f}).""",
    rule="""Holds if each of the paper's two terms lowers the log loss on held-out people, with an
    interval that excludes zero; in part if one does.""",
)

# %% [markdown]
# The attraction term earns its place. It improves the predictions for {glue:text}`helped` of the
# {glue:text}`people` people, and it still gains {glue:text}`gain_all:.3f` if we keep all
# {glue:text}`everyone`, attentive or not.
#
# The similarity term fails for an instructive reason. It penalises an option for being near the
# others. In a compromise menu the middle option is the nearest to the others, and people *like* it.
# So one kind of menu pulls the weight up and the other pulls it down. Once the middle option has a
# term of its own, similarity takes the sign that the paper predicts, though its interval still
# reaches to about zero.

# %% tags=["hide-input"]
weights = pd.concat({"The paper's": papers, "With compromise": full}, names=["Model", "Term"])
bk.table(weights.rename(columns=str.capitalize), precision=3)

# %% [markdown]
# The intervals are from the jackknife over people. The kindest test of the similarity term uses the
# similarity menus alone. There it gains {glue:text}`own_gain:.3f` ({glue:text}`own_low:.3f` to
# {glue:text}`own_high:.3f`), so these data neither show the effect nor rule it out.
#
# In our units the two terms need very different weights, where the paper gives them one. Note too
# what this experiment cannot test. Its decoys are all about equally far from their targets, so it
# says little about whether the pull grows with squared distance. And its context is a menu of three
# in plain view, not a catalogue of a hundred.
#
# (cycle-test)=
# ## A test for cycles
#
# Now for results between pairs. Finding a cycle proves nothing: three equal teams that meet once
# each form one a quarter of the time. We need to know whether there is more than BTL and luck would
# make.
#
# Fit BTL by maximum likelihood, and let $r_{ij} = W_{ij} - k_{ij}\, \hat p_{ij}$ be the wins that
# it leaves unexplained. The likelihood equations say that $B r = 0$: at each item, the surplus
# against some opponents cancels the deficit against others. In the language of
# {doc}`circuits <resistance>`, $r$ is a current with no source, and such a current can only flow
# round loops. The fit has split the results into a ranking and a circulation {cite:p}`jiang2011`,
# and the question is whether the circulation is too large to be noise.
#
# The textbook answer is Pearson's $\sum_e r_e^2 / c_e$, where $c_e = k_e \hat p_e (1 - \hat p_e)$,
# against a $\chi^2$ distribution with a degree of freedom for each independent loop. That needs
# many independent games on every pair. `cycle_test` asks three questions that do not:
#
# 1. **Do a pair's games stray together?** Expand $r_e^2$ as a double sum over the pair's games, and
#    drop the terms in which a game meets itself. What remains has a mean near zero under BTL, and a
#    positive mean if the pair's true chance is not BTL's. Its size estimates the **departure**: the
#    root-mean-square gap between the two chances.
# 2. **Do the strays line up?** Sum $r_{12}\, r_{23}\, r_{34}\, r_{41}$ over all loops of four
#    items. Noise cancels. But if items 1 and 3 have a similar style, they do unusually well against
#    the same opponents, and the products are positive. This works even with one game a pair.
# 3. **Is any one cycle too strong?** Given each item's wins within a triple, the strengths cancel,
#    and the chance of so lopsided a cycle can be computed exactly. It is then multiplied by the
#    number of triples that could have been picked.
#
# When upsets are rare, the items fall into *tiers*, with no win from a lower tier over a higher.
# Given each item's total of wins, those games could not have gone otherwise, so we leave them out.
# Within the tiers we fit by smoothed MLE. The first two questions are judged
# against data sets simulated from it, on the same schedule, and each refitted. The 5% level is
# shared among the three. Ties are left out and a home advantage is fitted. If votes are labelled by
# voter, each voter counts once on a pair, and the result must also survive flipping the signs of
# whole voters' residuals.

# %%
hands = ["rock", "scissors", "paper"], ["scissors", "paper", "rock"]
for wins in (3, 30):
    data = pr.Comparisons.from_counts(*hands, wins_a=wins, wins_b=wins // 3)
    print(fill(f"{wins} to {wins // 3}: {cycle_test(data, seed=seed).summary()}"))

# %% [markdown]
# ### Can it be trusted?
#
# We try it on small leagues in which BTL is true but the data are awkward, and on two in which BTL
# is false. There, a wheel of styles adds `wheel * sin(angle_i - angle_j)` to the log-odds.


# %%
def league(rng, n=10, k=2, home=0.0, tie=0.0, wheel=0.0):
    a, b = rng.permuted(np.triu_indices(n, 1), axis=0)
    s, angle = rng.normal(size=n), rng.uniform(0, 2 * np.pi, n)
    gap = s[a] - s[b] + home + wheel * np.sin(angle[a] - angle[b])
    odds = np.c_[np.exp(gap / 2), np.exp(-gap / 2), np.full(len(a), tie)]
    results = rng.multinomial(k, odds / odds.sum(axis=1, keepdims=True))
    return pr.Comparisons.from_counts(a, b, *results.T)


def repeated_votes(rng):
    """Thirty voters, who each judge ten pairs and cast every vote three times."""
    a, s = rng.integers(8, size=300), rng.normal(size=8)
    b = (a + rng.integers(1, 8, 300)) % 8
    won = rng.random(300) < expit(s[a] - s[b])
    return pr.Comparisons.from_counts(a, b, 3 * won, 3 * ~won, cluster=np.arange(300) // 10)


BTL_TRUE = {
    "One game a pair": lambda rng: league(rng, k=1),
    "Half the games tied": lambda rng: league(rng, k=10, tie=2.4),
    "Home advantage": lambda rng: league(rng, k=30, home=0.5),
    "Voters who repeat themselves": repeated_votes,
}
BTL_FALSE = {
    "Mild wheel, 10 items, 10 games a pair": lambda rng: league(rng, k=10, wheel=1),
    "Strong wheel, 20 items, 1 game a pair": lambda rng: league(rng, n=20, k=1, wheel=2),
}


# %% tags=["hide-input"]
def pearson(data):
    pairs, n = data.pairs, len(data.items)
    p = expit(pairs.graph.gaps(pr.fit(data, "smoothed").strengths))
    residual = pairs.wins_a + pairs.ties / 2 - pairs.games * p
    return stats.chi2.sf((residual**2 / (pairs.games * p * (1 - p))).sum(), len(p) - n + 1)


def alarms(leagues):
    def trial(rng):
        for name, make in leagues.items():
            data = make(rng)
            tests = {"Pearson": pearson(data), "cycle_test": cycle_test(data, seed=rng).p_value}
            yield {"League": name} | {test: p <= 0.05 for test, p in tests.items()}

    return trial


def rate(flags):
    low, high = stats.binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return f"{flags.mean():.0%} ({low:.0%} to {high:.0%})"


false_alarms = simulate.repeat(alarms(BTL_TRUE), trials, (seed, 1)).assign(BTL="true")
detections = simulate.repeat(alarms(BTL_FALSE), trials // 3, (seed, 2)).assign(BTL="false")
both = pd.concat([false_alarms, detections]).drop(columns="trial")
bk.table(both.groupby(["BTL", "League"], sort=False).agg(rate))

# %% tags=["remove-input"]
rates = both.groupby("League")[["Pearson", "cycle_test"]].mean()
assert (
    false_alarms["cycle_test"].mean() < 0.08
    and rates.loc[list(BTL_TRUE), "cycle_test"].max() < 0.17
)
assert rates.loc[list(BTL_TRUE)[2:], "Pearson"].min() > 0.5
assert (
    rates.loc[list(BTL_FALSE), "cycle_test"].min() > 0.3 > rates.loc[list(BTL_FALSE)[1], "Pearson"]
)
bk.glue(trials=trials, power_trials=trials // 3, false_rate=false_alarms["cycle_test"].mean())

# %% [markdown]
# The table gives the share of leagues rejected at the 5% level, with 95% intervals, from
# {glue:text}`trials` leagues a row where BTL is true and {glue:text}`power_trials` where it is not.
# Over all the true ones, `cycle_test` raises {glue:text}`false_rate:.1%` false alarms. Pearson's
# test on the raw counts mistakes a home advantage or a repeated vote for intransitivity, and with
# one game a pair it misses even a strong wheel.
#
# ## Football and chatbots
#
# Every fan knows of a bogey team. We test each Bundesliga season, then all of them pooled, and then
# the votes of {doc}`Chatbot Arena <arena>`.


# %%
def as_results(matches):
    lead = matches["home_score"] - matches["away_score"]
    teams = matches["home_team"], matches["away_team"]
    return pr.Comparisons.from_counts(*teams, lead > 0, lead < 0, lead == 0)


matches = bk.datasets.bundesliga()
seasons = [cycle_test(as_results(own), seed=seed) for _, own in matches.groupby("season")]
pooled = cycle_test(as_results(matches), seed=seed)

votes = bk.datasets.arena_votes()
decisive = pr.Comparisons.from_counts(
    *(votes[c] for c in ["model_a", "model_b", "wins_a", "wins_b"])
)
arena = cycle_test(decisive, home=False, seed=seed)
print(fill(f"Bundesliga: {pooled.summary()}"))
print(fill(f"Arena: {arena.summary()}"))
columns = {"a_b": "a over b", "b_c": "b over c", "c_a": "c over a", "p_value": "p"}
bk.table(pooled.triples.head(3).rename(columns=columns), index=False)

# %% tags=["remove-input"]
flagged = sum(season.p_value <= 0.05 for season in seasons)
assert flagged <= 4 and pooled.p_value > 0.1 and pooled.triples["p_value"].min() > 0.5
assert arena.p_value < 0.02 and arena.departure < 0.03 and arena.triples["p_value"].min() > 0.05
bk.glue(
    flagged=flagged,
    seasons=len(seasons),
    by_luck=len(seasons) / 20,
    departure=100 * arena.departure,
)

# %% [markdown]
# Football shows nothing, though only a large effect could show in one season. The test flags
# {glue:text}`flagged` of {glue:text}`seasons` seasons, where a test at the 5% level may flag
# {glue:text}`by_luck:.1f` on average by luck alone. The table has the most striking cycles of the
# pooled seasons, with each pair's wins and losses. Each would make a good story, and each is what a
# search through thousands of triples turns up anyway.
#
# Arena is different. With over a million decisive votes the test confirms what
# {doc}`the case study <arena>` saw, that BTL is not exact. But the departure is small,
# {glue:text}`departure:.1f` percentage points in a pair's win chance, and no single cycle stands
# out. Without knowing who voted and when, we cannot tell it from repeat voters or a drifting mix of
# prompts.
#
# ## Where cycles are real
#
# Cycles should thrive where a strategy can be built to exploit another. Two published tables of
# programs that play one another let us look, though neither has the counts that `cycle_test` needs.
#
# ### Simulated soccer
#
# {cite:t}`rowland2019` give the win probabilities among ten agents trained to play soccer, but not
# the number of games behind them. So we cannot say whether the table departs from BTL by more than
# noise. We can say how many games a pair it would take, by treating the entries as observed shares.

# %%
i, j = np.triu_indices(len(soccer), 1)


def soccer_with(games):
    wins = np.round(games * soccer[i, j])
    return pr.Comparisons.from_counts(i, j, wins, games - wins)


supposed = {k: cycle_test(soccer_with(k), home=False, seed=seed) for k in (10, 100, 1000)}
rows = [(k, test.p_value, (test.triples["p_value"] <= 0.05).sum()) for k, test in supposed.items()]
columns = ["If a pair played", "p-value", "Cycles beyond chance"]
bk.table(pd.DataFrame(rows, columns=columns), {"p-value": "{:.1g}"}, index=False)

# %%
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.9), sharex=True, sharey=True)
panels = {"Arena": (decisive, 1000, 3), "Soccer agents": (soccer_with(10**6), 0, 5)}
for ax, (title, (data, fewest, size)) in zip(axes, panels.items(), strict=True):
    pairs = data.pairs
    fitted = expit(pairs.graph.gaps(pr.fit(data, "smoothed").strengths))
    seen = np.where(fitted > 0.5, pairs.wins_a, pairs.wins_b) / pairs.games
    kept = pairs.games >= fewest
    ax.axhspan(0.3, 0.5, color=RED, alpha=0.08, linewidth=0)
    ax.plot([0.5, 0.95], [0.5, 0.95], color=GREY, linewidth=1)
    ax.plot(np.maximum(fitted, 1 - fitted)[kept], seen[kept], "o", color=BLUE, ms=size, alpha=0.6)
    ax.text(0.94, 0.32, "the favourite loses", color=RED, size=10, ha="right")
    ax.set(title=title, xlabel="The favourite's chance under BTL", ylim=(0.3, 0.97))
axes[0].set(ylabel="Its observed share of wins")
bk.figure(
    fig,
    "real-departures",
    caption="""A dot for each pair (in Arena, those with at least 1,000 decisive votes). Arena hugs
    the line on which BTL is exact. The soccer agents stray far from it, and some cross into the
    shaded region, where the lower-ranked agent is the real favourite.""",
    alt="Two scatter plots about a diagonal: a tight one for Arena, and a loose one for soccer.",
)

# %% tags=["remove-input"]
assert supposed[10].p_value > 0.05 > supposed[100].p_value
assert supposed[1000].departure > 3 * arena.departure
bk.glue(soccer_cycles=count_cycles(beats(soccer)), soccer_departure=100 * supposed[1000].departure)

# %% [markdown]
# The published probabilities have {glue:text}`soccer_cycles` cycles among their 120 triples. From
# ten games a pair that would be unremarkable, and from a hundred it is not. If the entries are
# accurate, the departure is {glue:text}`soccer_departure:.1f` points, several times Arena's
# ({numref}`real-departures`).
#
# ### Rock-paper-scissors bots
#
# {cite:t}`lanctot2023` played 43 programs against one another at repeated rock-paper-scissors. An
# entry of their table is a *margin*: throws won less throws lost in a game of 1,000, averaged over
# many games. It is not a count of wins, so BTL does not apply. But every pair was measured twice,
# once from each side, and the disagreement between the two shows how large the noise is. We count a
# cycle only if each of its three margins exceeds the *largest* disagreement in the whole table.

# %%
measured = bots.to_numpy()
margin, disagreement = (measured - measured.T) / 2, abs(measured + measured.T)
clear = margin > disagreement.max()
strength = margin.mean(axis=1)  # least squares, on a complete graph
circulation = margin - np.subtract.outer(strength, strength)

loops = [
    loop
    for a, b, c in combinations(range(len(bots)), 3)
    for loop in ([a, b, c], [a, c, b])
    if clear[loop[0], loop[1]] and clear[loop[1], loop[2]] and clear[loop[2], loop[0]]
]
loops.sort(key=lambda loop: -margin[loop, np.roll(loop, -1)].min())
rows = [(*bots.index[loop], *margin[loop, np.roll(loop, -1)]) for loop in loops[:3]]
columns = ["a", "b", "c", "a over b", "b over c", "c over a"]
bk.table(pd.DataFrame(rows, columns=columns), precision=0, index=False)

# %%
order = np.argsort(-strength)
places = range(1, len(bots) + 1)
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.4), sharey=True, layout="compressed")
look = {"cmap": "RdBu", "vmin": -1000, "vmax": 1000, "square": True, "cbar": False}
for ax, (title, values) in zip(
    axes, {"Margins": margin, "What a ranking leaves": circulation}.items(), strict=True
):
    ranked = pd.DataFrame(values[np.ix_(order, order)], places, places)
    sns.heatmap(ranked, xticklabels=10, yticklabels=10, ax=ax, **look)
    ax.set(title=title, xlabel="Rank of the opponent")
    ax.tick_params(labelrotation=0)
axes[0].set(ylabel="Rank of the bot")
fig.colorbar(ax.collections[0], ax=axes, shrink=0.8, label="Throws won less lost")
bk.figure(
    fig,
    "real-bots",
    caption="""The bots, sorted by mean margin. If one scale explained the margins, the right panel
    would be blank. Its blocks show what a ranking misses: the weakest bots lose heavily to the top
    half, yet draw with the middle of the table.""",
    alt="""Two heat maps. The first is mostly blue above the diagonal and red below. The second is
    paler, with strong blocks where the middle bots meet the weakest.""",
)

# %% tags=["remove-input"]
cyclic = (circulation**2).sum() / (margin**2).sum()
noise = ((disagreement / 2) ** 2).sum() / (margin**2).sum()
assert len(loops) == count_cycles(clear) > 0 and cyclic > 1000 * noise
bk.glue(
    apparent=count_cycles(margin > 0),
    clear=len(loops),
    largest=disagreement.max(),
    cyclic=cyclic,
    noise=noise,
)

# %% [markdown]
# Taking every margin at face value gives {glue:text}`apparent` cycles, most of them through a pair
# that is nearly level. Requiring over {glue:text}`largest:.0f` throws on each leg leaves
# {glue:text}`clear` that are beyond doubt, of which the table has the strongest. In all, the best
# ranking leaves {glue:text}`cyclic:.0%` of the squared margins unexplained, and noise accounts for
# {glue:text}`noise:.4%` ({numref}`real-bots`). Not all of that is cycles of favourites: a bot that
# plays at random draws with everyone, strong or weak, and no single scale can say so either.
#
# These cycles come from strategies that exploit one another, and not from decoys. We know of no
# public data in which a catalogue's decoys make *pairwise* results cycle, as the paper supposes.
#
# ## Recap
#
# - Decoys reverse real choices, and the paper's attraction term predicts new people better than
#   Luce's rule. Its similarity term shows no gain in these data, and the model has no term for
#   compromise.
# - What a BTL fit leaves over is a circulation. `cycle_test` asks whether it is more than noise,
#   how large it is, and whether any one cycle can be believed.
# - In football there is no sign of one, and in Arena a small one. Among programs built to beat one
#   another it is large, and some of the cycles are beyond doubt.
#
# The last part of the book turns to your own data, starting with
# {doc}`its error bars <error_bars>`.
#
# ## Exercises
#
# **1.** In a league where every pair meets once, show that the number of three-cycles is fixed by
# the teams' numbers of wins. Why does that make counting them useless as a test of BTL?
#
# :::{dropdown} Solution
# A triple that is not a cycle has exactly one team that beat both others. A team with $W_i$ wins
# heads $\binom{W_i}{2}$ such triples, so there are $\binom{n}{3} - \sum_i \binom{W_i}{2}$ cycles.
# The win totals are also all that a BTL fit uses. Many cycles therefore mean only that the teams
# look evenly matched, which BTL can always explain. That is why the test uses loops of four.
# :::
#
# **2.** Give win probabilities for three items that have no cycle, but that `cycle_test` rejects
# when the games are many.

# %% tags=["solution"]
# A beats B and B beats C 70% of the time, so BTL needs A to beat C more often than that.
print(f"BTL needs {expit(2 * logit(0.7)):.0%}. We give it 60%.")
data = pr.Comparisons.from_counts(
    ["A", "B", "A"], ["B", "C", "C"], [700, 700, 600], [300, 300, 400]
)
print(fill(cycle_test(data, seed=seed).summary()))

# %% [markdown]
# **3.** Why would holding out random *choices*, and not people, flatter a model with context terms
# in this experiment?
#
# :::{dropdown} Solution
# Each person saw only the menus that favour A, or only those that favour B. The context term thus
# also marks which group a person is in, and can absorb any taste that the group happens to share.
# With the same people on both sides of the split, that would count as prediction. The choices of
# one person would also be counted as independent, which makes the intervals too narrow.
# :::
