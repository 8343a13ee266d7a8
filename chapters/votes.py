# %% [markdown]
# # What else moves a vote?
#
# A football match is decided by the two teams. A vote is decided by the two items and by much else:
# which was on the left, which was longer, what the question was, and who was asked. This chapter
# takes one real set of votes, and asks four things of it.
#
# 1. Do people and GPT-4 agree?
# 2. What do position and length buy?
# 3. How many independent votes are they worth?
# 4. Which judges should go?
#
# It builds on {ref}`the sandwich formula <error-bars-formula>` of the last chapter, and ends with
# answers that say more than who won.

# %% tags=["parameters"]
seed = 0
trials = 40

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import spearmanr

import bookkit as bk
import pairrank as pr
from pairrank.experiments import crowds, schedules, simulate

# %%
people, gpt4 = bk.datasets.model_votes("crowd"), bk.datasets.model_votes("gpt4")
plain = {"People": pr.fit(pr.read(people)), "GPT-4": pr.fit(pr.read(gpt4))}

# %% tags=["remove-input"]
bk.glue(
    votes=len(people),
    workers=people["worker"].nunique(),
    models=len(plain["People"].scores),
    prompts=people["prompt"].nunique(),
    answer_pairs=len(gpt4),
    people_ties=(people["winner"] == "tie").mean(),
    gpt4_ties=(gpt4["winner"] == "tie").mean(),
)

# %% [markdown]
# The data are Dmitry Ustalov's LLMFAO, with answers from llmonitor.com. In it,
# {glue:text}`models` language models answered {glue:text}`prompts` prompts. Then
# {glue:text}`workers` crowd workers cast {glue:text}`votes:,` votes on {glue:text}`answer_pairs:,`
# pairs of answers: left, right or a tie. GPT-4 judged each of the same pairs once.
#
# ## Do people and GPT-4 agree?
#
# People often call a tie ({glue:text}`people_ties:.0%` of their votes), and GPT-4 seldom does
# ({glue:text}`gpt4_ties:.0%`). So we compare only votes that picked a side. The fair yardstick for
# GPT-4 is how often one person agrees with *another* on the same two answers.

# %%
decided = people.query("winner != 'tie'")
with_gpt4 = decided.merge(gpt4.query("winner != 'tie'"), on="id")
with_others = decided.merge(decided, on="id").query("worker_x != worker_y")
agreement = [(both["winner_x"] == both["winner_y"]).mean() for both in (with_others, with_gpt4)]

# %%
scores = pd.DataFrame({name: ranking.scores for name, ranking in plain.items()})
margins = pd.DataFrame({name: ranking.margins for name, ranking in plain.items()})
fig, ax = plt.subplots(figsize=(6.6, 4.6))
look = {"fmt": "o", "markersize": 4, "color": bk.COLOURS[0], "ecolor": "#C9D6E4", "elinewidth": 1}
ax.errorbar(scores["People"], scores["GPT-4"], margins["GPT-4"], margins["People"], **look)
for name in scores.idxmax().unique():
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ax.annotate(name, scores.loc[name], (5, 6), textcoords="offset points", bbox=box)
ax.set(xlabel="Score from people's votes", ylabel="Score from GPT-4's votes")
bk.figure(
    fig,
    "votes-agreement",
    caption="""Each model's two scores, with 95% intervals. Each judge's favourite is named. GPT-4's
    scale is wider, in part because it rarely calls a tie.""",
    alt="A rising but loose cloud of points, each with a cross of wide error bars.",
)

# %% tags=["remove-input"]
correlation = scores.corr().iloc[0, 1]
ceiling = np.sqrt(np.prod([ranking.reliability for ranking in plain.values()]))
assert abs(agreement[0] - agreement[1]) < 0.06 and 0.5 < correlation < ceiling - 0.1
bk.glue(among_people=agreement[0], with_gpt4=agreement[1], correlation=correlation, ceiling=ceiling)

# %% [markdown]
# Two people pick the same side {glue:text}`among_people:.0%` of the time, and a person and GPT-4 do
# so {glue:text}`with_gpt4:.0%` of the time. Vote by vote, GPT-4 is nearly as close to a worker as
# another worker is. The two leaderboards have a correlation of {glue:text}`correlation:.2f`
# ({numref}`votes-agreement`). Noise alone would lower it: two independent readings of one scale, as
# noisy as these, would have about {glue:text}`ceiling:.2f`. And both judges saw the same prompts,
# which should raise it. So they do not quite measure the same thing.
#
# (votes-covariates)=
# ## What do position and length buy?
#
# A **covariate** is a number beside a vote that may favour the first side, such as the length of
# its answer less that of the other. Give the vote's covariates $x_1, \dots, x_K$ an **effect**
# each:
#
# $$
# \Pr(i \text{ beats } j) = \sigma\!\left(s_i - s_j + \textstyle\sum_k \beta_k x_k\right) .
# $$
#
# This is a logistic regression. The home advantage is the special case in which $x$ is always 1.
# Each effect adds one row and one column to the Laplacian, and the solver stays the same. A score
# now says how an item would do *at equal covariates*.
#
# An effect can be told from the scores only if its covariate varies among the votes on the same
# items, or fails to cancel around a cycle. If each model always wrote answers of one length, "long
# answers win" and "those models are better" would fit equally well. The library refuses such a
# covariate by name.
#
# We use the logarithm of one plus the number of characters, so the effect is about that of making
# an answer $e$ times as long. The default adds the position by itself, since the header says `left`
# and `right`.

# %%
LENGTH = [("length_left", "length_right")]
controlled = {
    name: pr.fit(pr.read(votes, covariates=LENGTH))
    for name, votes in [("People", people), ("GPT-4", gpt4)]
}

# %% tags=["hide-input"]
effects = {name: pd.DataFrame(ranking.effects) for name, ranking in controlled.items()}
shown = {
    name: [f"{value:+.2f} ({error:.2f})".replace("-", "−") for value, error in own.T.to_numpy()]
    for name, own in effects.items()
}
bk.table(pd.DataFrame(shown, pd.Index(["Being on the left", "Log length"], name="Effect (s.e.)")))

# %% tags=["remove-input"]
z = pd.DataFrame({name: own.loc["estimate"] / own.loc["se"] for name, own in effects.items()})
assert z.loc["home", "GPT-4"] < -3 and (z.abs() > 2.2).to_numpy().sum() == 1
unchanged = controlled["People"].scores.corr(plain["People"].scores)
assert unchanged > 0.98
bk.glue(right_wins=expit(-effects["GPT-4"].loc["estimate", "home"]), unchanged=unchanged)

# %% [markdown]
# One effect is clear. **GPT-4 favours the answer on the right:** between equal models, that side
# gets {glue:text}`right_wins:.0%` of the points. Length buys nothing clear from either judge here,
# and people's scores with and without it have a correlation of {glue:text}`unchanged:.2f`.
#
# Where a bias for length does exist, it can wreck a leaderboard. Below, each of 20 models has its
# own usual length, and voters add 0.8 to the gap for each unit of log length.


# %%
def long_winded(rng):
    truth, usual = rng.normal(0, 0.5, 20), rng.normal(0, 0.6, 20)
    a, b = crowds.random_pairs(20, 20_000, rng)
    longer = rng.normal(usual[a] - usual[b], 0.6)
    won = rng.random(len(a)) < expit(truth[a] - truth[b] + 0.8 * longer)
    ignored = pr.Comparisons.from_counts(a, b, won, ~won)
    allowed = pr.Comparisons.from_counts(a, b, won, ~won, covariates={"length": longer})
    fits = {"ignored": pr.fit(ignored), "allowed": pr.fit(allowed), "mle": pr.fit(allowed, "mle")}
    return [{name: spearmanr(ranking.scores, truth)[0] for name, ranking in fits.items()}]


order = simulate.repeat(long_winded, trials // 2, (seed, 0)).mean()

# %% tags=["remove-input"]
assert order["ignored"] < 0.85 and abs(order["allowed"] - order["mle"]) < 0.003
bk.glue(ignored=order["ignored"], allowed=order["allowed"], regression=order["mle"])

# %% [markdown]
# The rank correlation with the truth is {glue:text}`ignored:.2f` if we ignore length, and
# {glue:text}`allowed:.3f` with the covariate. Plain logistic regression has
# {glue:text}`regression:.3f`.
#
# One caution. If longer answers win because they say more, then allowing for length takes away
# credit that was earned. The data cannot tell you which you want.
#
# (votes-clusters)=
# ## How many votes are they worth?
#
# Twenty people vote ten times each between two items, and nobody ever changes their mind. Do we
# have 200 votes or 20? Error bars that assume the first are too short by a factor of three. A
# **cluster** is a set of rows that may be dependent in this way, such as all the votes of one
# judge, or all those on one prompt.
#
# In the sandwich $L^+ M L^+$, the filling $M$ is the covariance of the summed residuals $g$. If
# different clusters are independent, $M$ is a sum over the clusters $v$ of the covariance of their
# part $g_v$. The textbook estimate is $\sum_v g_v g_v^\top$, at the fit. But the fit has used up
# some of those residuals. If rows were independent and $L_v$ is cluster $v$'s part of $L$, the
# fitted residual is $g_v - L_v L^+ g$, whose covariance is only
#
# $$
# L_v - L_v L^+ L_v .
# $$
#
# With $G$ equal clusters the missing term is a share $1/G$. For an item with one game it can be
# everything: a fit with no prior matches that game, the residual vanishes, and the textbook formula
# calls the item certain. We put the missing term back. We multiply it by $D \ge 1$, the ratio of
# the squared residuals that we see to those that independence would give, pooled over all items:
#
# $$
# M = \sum_v g_v g_v^\top + D \sum_v L_v L^+ L_v .
# $$
#
# Few clusters make $M$ itself noisy, so intervals use Student's $t$. Two items get $G - 1$ degrees
# of freedom, and more items a few more, since pooling steadies $D$. No interval is made shorter
# than it would be for independent rows.
#
# **Two kinds at once.** Here two votes may be dependent if they share a judge *or* a prompt. Adding
# the two fillings covers both, but counts twice the votes that share both. So we take those off
# {cite:p}`cameron2011`:
#
# $$
# M = M_{\text{judge}} + M_{\text{prompt}} - M_{\text{judge and prompt}} .
# $$
#
# If clusters multiply the variance of a typical score by some factor, the **design effect**, then
# the votes are worth that many times fewer independent ones.

# %%
CLUSTERS = {
    "None": [],
    "Worker": ["worker"],
    "Pair of answers": ["id"],
    "Prompt": ["prompt"],
    "Worker and prompt": ["worker", "prompt"],
}
fits = {
    name: pr.fit(pr.read(people, covariates=LENGTH, cluster=columns), cluster=bool(columns))
    for name, columns in CLUSTERS.items()
}

# %% tags=["hide-input"]
variances = pd.Series({name: (ranking.se**2).mean() for name, ranking in fits.items()})
design_effect = variances / variances["None"]
leaders = pd.DataFrame({name: ranking.table().iloc[0] for name, ranking in fits.items()}).T
columns = {
    "Design effect": design_effect,
    "Worth": len(people) / design_effect,
    f"{leaders['item'].iloc[0]} could rank": "1 to " + leaders["rank_upper"].astype(str),
}
bk.table(pd.DataFrame(columns).rename_axis("Clusters"), {"Worth": "{:,.0f}"}, precision=1)

# %% tags=["remove-input"]
assert design_effect["Prompt"] > 2 * design_effect["Worker"]
assert np.allclose(fits["Worker and prompt"].se, controlled["People"].se)
bk.glue(worth=round(len(people) / design_effect["Worker and prompt"], -2))

# %% [markdown]
# The {glue:text}`votes:,` votes are worth about {glue:text}`worth:,.0f`. The loss comes from the
# prompts, and not from the workers: a model that is good at one task may be poor at another, and
# there are only {glue:text}`prompts` tasks. More votes on the same prompts would hardly help. The
# narrow intervals are not wrong, but they are for a smaller question: which model is best *on these
# prompts*?
#
# The default takes the last row's clusters by itself, since the header has `worker` and `prompt`.
# So one command gives the leaderboard, with position and length allowed for:
#
# ```sh
# pairrank rank votes.csv --covariate length_left length_right
# ```
#
# Here `votes.csv` is what `people.to_csv("votes.csv")` writes, and {numref}`votes-leaderboard`
# shows the result.

# %%
bk.figure(
    controlled["People"].plot(controlled["People"].table()["item"][:15]).figure,
    "votes-leaderboard",
    caption="""The crowd's top fifteen, at equal position and length. The intervals allow for the
    workers and for the prompts.""",
    alt="Fifteen models in order, whose wide intervals all overlap.",
)

# %% [markdown]
# Are such intervals honest? We simulate 3,000 votes on 30 items, by 40 judges on 13 prompts. Each
# judge or prompt may have a *taste*: it adds its own error to each item's score, with a standard
# deviation of 0.6. The true scores are those that endless judges and prompts would give.


# %% tags=["hide-input"]
def hits(rng):
    kinds = {"Neither": (0, 0), "Judges": (0.6, 0), "Prompts": (0, 0.6), "Both": (0.6, 0.6)}
    for kind, tastes in kinds.items():
        scores = rng.normal(0, 0.8, 30)
        data = crowds.crowd(scores, 3000, rng, judges=40, prompts=13, tastes=tastes)
        truth = crowds.population_scores(scores, tastes)
        for name, ranking in [
            ("The default", pr.fit(data)),
            ("No clusters", pr.fit(data, cluster=False)),
        ]:
            covered = np.abs(ranking.strengths - truth) <= ranking.margins
            yield {"Who has tastes": kind, "fit": name, "covered": covered.mean()}


covered = simulate.repeat(hits, trials, (seed, 1))
covered = 100 * covered.pivot_table("covered", "Who has tastes", "fit", sort=False)
bk.table(covered.add_suffix(" (% covered)").rename_axis(columns=None), precision=1)

# %% tags=["remove-input"]
assert covered["The default"].between(92, 98.5).all() and covered["No clusters"]["Both"] < 88
bk.glue(trials=trials)

# %% [markdown]
# Each entry is from {glue:text}`trials` studies. Where nobody has tastes, the clusters cost a
# little width. Where they do, the intervals without clusters fail.
#
# (votes-judges)=
# ## Which judges should go?
#
# Some paid workers click at random. To find them, we set each judge's votes against the scores that
# the *other* judges give. Leaving the judge out matters, since someone who saw an item alone would
# otherwise agree with their own opinion.
#
# Code a vote that picks a side as $y = +1$ for the first item and $-1$ for the second. Let $u$ be
# the mean of $y$ that the others' scores predict, $2\sigma(s_i - s_j) - 1$. Regress the judge's $y$
# on $u$:
#
# $$
# \text{slope} = \frac{\sum y\,u}{\sum u^2} .
# $$
#
# The judge's **consistency** is this slope over that of all judges together, once the misfits are
# left out. It is 1 for a typical judge, 0 for one who guesses, and $-1$ for one who answers
# backwards. A judge's **lean** is their share of votes for the left, less the share that the scores
# explain.
#
# To flag a judge we compare two explanations of their votes: that they are a typical judge's, and
# that they are guesses. The judge is a **misfit** if guessing is over ten times as likely, on ten
# votes or more. A busy judge is then flagged at a consistency of about ½, and one with few votes
# only at a far lower one. Since misfits pull the typical slope down, we apply the rule three times,
# each time without those already flagged.

# %%
judges = pr.judges(controlled["People"])
without = pr.fit(controlled["People"].data, drop_misfits=True)

# %%
fig, ax = plt.subplots(figsize=(6.8, 4.2))
for level in 0, 1:
    ax.axhline(level, color="#555555", linewidth=1)
for is_misfit, label, marker in [(False, "Kept", "o"), (True, "Misfit", "X")]:
    own = judges[judges["misfit"] == is_misfit]
    ax.plot(own["games"], own["consistency"], marker, color=bk.COLOURS[is_misfit], label=label)
ax.set(xscale="log", xlabel="Votes cast", ylabel="Consistency")
fig.legend(loc="outside upper right", ncols=2)
bk.figure(
    fig,
    "votes-judges-funnel",
    caption="""The crowd workers. With few votes, consistency is mostly noise. Of the busiest, most
    are near 1, and several are no better than guessing.""",
    alt="A funnel of points that narrows to the right around 1, with a separate group near 0.",
)


# %% tags=["hide-input"]
def one_panel(rng):
    sharpness = np.r_[0, -1, np.ones(10)]
    for each in 12, 30, 100:
        data = crowds.crowd(rng.normal(size=20), 12 * each, rng, judges=12, sharpness=sharpness)
        flags = pr.judges(data).set_index("judge")["misfit"]
        found = {
            "Guesses": flags[0],
            "Answers backwards": flags[1],
            "Honest": flags.drop([0, 1]).mean(),
        }
        yield {"Votes each": each} | {name: 100.0 * value for name, value in found.items()}


flagged = simulate.repeat(one_panel, 2 * trials, (seed, 2)).drop(columns="trial")
flagged = flagged.groupby("Votes each").mean()

# %% tags=["remove-input"]
assert flagged["Honest"].max() < 5 and flagged.loc[100].iloc[:2].min() > 90
outside = [
    ranking.scores.corr(controlled["GPT-4"].scores) for ranking in (controlled["People"], without)
]
leans = [ranking.effects["home"]["estimate"] for ranking in (controlled["People"], without)]
assert abs(outside[1] - outside[0]) < 0.05 and leans[1] < leans[0] / 2
bk.glue(
    misfits=int(judges["misfit"].sum()),
    misfit_share=judges["games"][judges["misfit"]].sum() / len(people),
    stretch=without.scores.std() / controlled["People"].scores.std() - 1,
    same_order=without.scores.corr(controlled["People"].scores),
    outside_before=outside[0],
    outside_after=outside[1],
    lean_before=leans[0],
    lean_after=leans[1],
)

# %% [markdown]
# The rule flags {glue:text}`misfits` workers, who cast {glue:text}`misfit_share:.0%` of the votes
# ({numref}`votes-judges-funnel`). Without them the scale is {glue:text}`stretch:.0%` wider, and the
# advantage of the left side falls from {glue:text}`lean_before:.2f` to {glue:text}`lean_after:.2f`.
# The order hardly changes, with a correlation of {glue:text}`same_order:.2f`, since guesses dilute
# a ranking and do not steer it. Agreement with GPT-4, an outside check, goes from
# {glue:text}`outside_before:.2f` to {glue:text}`outside_after:.2f`.
#
# A misfit disagrees with the rest, which is not the same as being wrong. So the default only names
# them, and `--drop-misfits` leaves them out. To test the rule, we put a guesser and a backward
# judge among ten honest ones, with 20 items whose scores have a standard deviation of 1.

# %% tags=["hide-input"]
bk.table(flagged.add_suffix(" (% flagged)"), precision=1)

# %% [markdown]
# (votes-reliability)=
# ### Reliability
#
# Teachers who mark by comparing essays sum up a study by its **reliability**: the squared
# correlation between the fitted scores and the true ones. The textbook estimate is the share of the
# scores' variance that is not error, $1 - \overline{\mathrm{se}^2} / \operatorname{Var}(\hat s)$.
# It is inflated when pairs are chosen by the results so far {cite:p}`bramley2019`. As on
# {ref}`a ladder <default-two-priors>`, luck gets sorted into a slope, and the slope passes for real
# variance.
#
# `ranking.reliability` starts from the default's posterior, which in principle such a schedule does
# not bias. A posterior mean is about $\varphi$ times the true score plus noise, where $\varphi$ is
# the share of its precision that comes from the games. If its posterior variance is
# $\mathrm{se}^2$, that noise has the variance $\varphi\,\mathrm{se}^2$. So the reliability is about
# $1 - \overline{\varphi\,\mathrm{se}^2} / \operatorname{Var}(\hat s)$. The library adds the noise
# of any clusters, and corrects for items whose $\varphi$ differ. Below are 60 items, with ten votes
# on each. The textbook formula gets the scores of smoothed MLE.


# %% tags=["hide-input"]
def reliabilities(rng):
    for name, spread in [("All equal", 1e-9), ("Spread 0.5", 0.5), ("Spread 1.5", 1.5)]:
        truth = rng.normal(0, spread, 60)
        studies = {
            "Random": crowds.crowd(truth, 300, rng, judges=1),
            "By suggest": crowds.adaptive_study(truth, 8, rng),
            "Swiss rounds": schedules.swiss(truth, 10, rng),
        }
        for pairs, data in studies.items():
            ours, usual = pr.fit(data), pr.fit(data, "smoothed")
            yield {
                "Pairs": pairs,
                "Items": name,
                "True": np.corrcoef(ours.scores, truth)[0, 1] ** 2,
                "Ours": ours.reliability,
                "Textbook": max(1 - (usual.se**2).mean() / usual.scores.var(), 0),
            }


found = simulate.repeat(reliabilities, trials // 2, (seed, 3)).drop(columns="trial")
means = found.groupby(["Pairs", "Items"], sort=False).mean()
means = means.loc[["Random", "By suggest", "Swiss rounds"]]
bk.table(means)

# %% tags=["remove-input"]
bias, usual_pairs = means["Ours"] - means["True"], found.query("Pairs != 'Swiss rounds'")
assert bias.drop("Swiss rounds").abs().max() < 0.12
assert (
    0.1 < bias["Swiss rounds", "All equal"] < means["Textbook"]["Swiss rounds", "All equal"] - 0.2
)
bk.glue(
    worst_bias=bias.drop("Swiss rounds").abs().max(),
    scatter=(usual_pairs["Ours"] - usual_pairs["True"]).std(),
    swiss_noise=means["Ours"]["Swiss rounds", "All equal"],
)

# %% [markdown]
# With random pairs or those of `suggest`, our mean is within {glue:text}`worst_bias:.2f` of the
# truth. One study of this size is off by about {glue:text}`scatter:.2f`. Swiss rounds, which pair
# items with equally many wins, fool the textbook formula badly, and ours in part: it gives
# {glue:text}`swiss_noise:.2f` for pure noise. Such rounds produce the same spread of wins whether
# or not the items differ, so they say little about whether they do. To measure reliability, make
# some of the pairs random.
#
# (votes-richer)=
# ## Answers that say more than who won
#
# **Shared places.** In a race or on a ballot, a shared place says that the order there is unknown.
# So its chance is the sum of the {ref}`Plackett-Luce <beyond-orders>` chances of all the orders
# that agree with it. That sum has a short form. Let each item arrive after an exponential time
# whose rate is its weight $w_i = e^{s_i}$. Those behind the shared place have the total weight $W$,
# so the first of them arrives at the rate $W$. The items $T$ that share the place must all arrive
# before then, which has the chance
#
# $$
# \int_0^\infty W e^{-W t} \prod_{i \in T} \left(1 - e^{-w_i t}\right) dt .
# $$
#
# **Best and worst.** Surveys often show a few items, and ask for the best and the worst. This is
# called MaxDiff. For four items it is just the places 1, 2, 2 and 4. It is tempting to keep only
# "the best beat the worst", but those two were picked *because* they were far apart, so that
# stretches the scale.
#
# **Graded verdicts.** A verdict such as `A>>B` counts as a win. With `--by-margin`, its grade is
# used as {ref}`the size of the win <drift-margins>`.
#
# **A share of a win.** A result $y$ between 0 and 1, such as a model's probability, counts as $y$
# of a win and $1 - y$ of a loss. It varies less than a win or a loss does, by $y(1-y)$, and the
# errors allow for that as they do for a tie.
#
# For each kind, we simulate 600 answers on 12 items. The *scale* is the slope of the fitted scores
# on the true ones, and should be 1.


# %% tags=["hide-input"]
def scales(rng):
    truth, shown = rng.normal(size=12), np.argsort(rng.random((600, 12)))[:, :4]
    truth -= truth.mean()
    ranks = np.argsort(np.argsort(-truth[shown] - rng.gumbel(size=shown.shape)))
    contest, best, worst = np.arange(600).repeat(4), shown[ranks == 0], shown[ranks == 3]
    pairs = pd.DataFrame(shown[:, :2], columns=["a", "b"])
    gaps = truth[pairs["a"]] - truth[pairs["b"]]
    grades = np.digitize(rng.logistic(gaps), [-1.8, -0.3, 0.3, 1.8])
    verdicts = np.array(["B>>A", "B>A", "A=B", "A>B", "A>>B"])[grades]
    shares = rng.beta(6 * expit(gaps), 6 * expit(-gaps))

    def with_places(*places):
        return pr.fit(
            pr.Orders.from_places(contest, np.array(places)[ranks].ravel(), shown.ravel())
        )

    fits = {
        "A dead heat for first": with_places(1, 1, 3, 4),
        "Best and worst": with_places(1, 2, 2, 4),
        "Best and worst, as winner and loser": pr.fit(
            pr.Comparisons.from_counts(best, worst, 1, 0)
        ),
        "Graded verdicts, by margin": pr.fit(
            pr.read(pairs.assign(verdict=verdicts)), by_margin=True
        ),
        "Shares of a win": pr.fit(pr.read(pairs.assign(result=shares))),
    }
    for name, ranking in fits.items():
        covered = 100 * np.mean(np.abs(ranking.strengths - truth) <= ranking.margins)
        yield {
            "Answers": name,
            "Scale": ranking.strengths @ truth / (truth @ truth),
            "Covered (%)": covered,
        }


recovered = simulate.repeat(scales, trials, (seed, 4)).drop(columns="trial")
recovered = recovered.groupby("Answers", sort=False).mean()
bk.table(recovered, {"Covered (%)": "{:.0f}"})

# %% tags=["remove-input"]
right = recovered.drop("Best and worst, as winner and loser")
assert right["Scale"].between(0.9, 1.08).all() and right["Covered (%)"].min() > 91
assert recovered["Scale"].max() > 1.5

# %% [markdown]
# ## Recap
#
# - A covariate turns the model into a logistic regression, and the scores are then those at equal
#   covariates.
# - Votes that share a judge or a prompt are dependent. With few prompts, the prompts limit what is
#   known, and more votes do not help.
# - Check each judge against the others. Guessers shrink the scale, and change the order little.
# - Use the whole of a richer answer. Cutting it down to the two ends biases the scale.
#
# ## Exercises
#
# **1.** With $G$ identical clusters, show that our $M$ is the textbook one times $G/(G-1)$,
# provided that the residuals are equally inflated in all directions, by $D \ge 1$.
#
# :::{dropdown} Solution
# Here $L_v = L/G$, so the missing term is $L/G$, and independence would leave $L(G-1)/G$ in the
# residuals. If we see $D$ times that, adding $D\,L/G$ gives $DL$, which is $G/(G-1)$ times what we
# saw.
# :::
#
# **2.** Two items with the weights $w_1$ and $w_2$ share first place, ahead of a third with the
# weight $W$. Show that the integral is the sum of the chances of the two orders.
#
# :::{dropdown} Solution
# Multiplying out gives $1 - W/(W + w_1) - W/(W + w_2) + W/(W + w_1 + w_2)$. Over a common
# denominator, that is $w_1 w_2 / (W + w_1 + w_2)$ times $1/(W + w_2) + 1/(W + w_1)$, and each term
# is one order.
# :::
#
# **3.** Does any worker lean to one side by more than three standard errors? Why is such a worker
# likely to be a misfit too?
#
# :::{dropdown} Solution
# A few do, as the code shows. The side is unrelated to the gap, so a vote that follows the side is
# as good as a guess.
# :::

# %% tags=["solution"]
leaners = judges[judges["lean"].abs() > 3 * judges["lean_se"]]
bk.table(leaners[["judge", "games", "lean", "lean_se", "consistency", "misfit"]], index=False)
