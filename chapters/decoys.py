# %% [markdown]
# # Can a third option change which of two is better?
#
# You are choosing between two flats. One is large and far from work, the other small and near, and
# you cannot decide. The agent shows you a third: a little smaller than the large flat, and a little
# further out. Nobody would take it, so it should change nothing. Yet in experiments of this shape,
# it draws people to the option that it resembles {cite:p}`huber1982`. The useless third option is a
# **decoy**.
#
# Every model so far in this book rules that out. {cite:t}`mir2023` propose one that allows it, and
# report that it makes preferences run in circles. This chapter builds their model, checks that it
# reverses preferences on three items, and then counts its circles among a hundred. The count turns
# on one phrase in the definition of a decoy.

# %% tags=["parameters"]
seed = 0
draws = 200

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

import bookkit as bk
from pairrank.experiments import metrics, simulate
from pairrank.experiments.protocol import beats, count_cycles, draw_world, ranking_scores
from pairrank.reversal.decoys import equation_1

BLUE, RED = bk.COLOURS[:2]
GREY = bk.COLOURS[-1]

# %% [markdown]
# ## Two effects that BTL forbids
#
# In the {doc}`BTL model <btl_model>` the odds of $i$ against $j$ are $w_i / w_j$, whatever else
# exists. That is the content of the choice axiom of {cite:t}`luce1959`, and it has two
# consequences. No third item can change a preference. And preferences are **transitive**: if $i$
# usually beats $j$, and $j$ usually beats $k$, then $i$ usually beats $k$.
#
# To see how people depart from it, give each item two attributes, $x_i = (x_{i1}, x_{i2})$, with
# more of each being better. Think of a lottery ticket with a chance of winning and a prize. Its
# expected value is $S_i = x_{i1} x_{i2}$, which the paper calls its **score**. (That is a weight,
# like our $w_i$, and not its logarithm. We also follow the paper in writing $k$ for a third item in
# this chapter.) Item $i$ **dominates** $k$, written $x_k < x_i$, when it is better in both
# attributes. {numref}`decoys-plane` shows two items of equal score, and the two places where a
# third is known to upset the balance {cite:p}`howes2016`.

# %%
A, B = (0.3, 0.8), (0.8, 0.3)
decoy = (0.2, 0.55)  # worse than A in both attributes, but better than B in one
lookalike = (0.4, 0.6)  # the same score as A and B, and close to A


# %%
def draw_items(ax, **items):
    for name, point in items.items():
        third = name in "DT"
        ax.plot(*point, "s" if third else "o", color=RED if third else "black", markersize=8)
        ax.annotate(name, point, xytext=(6, 5), textcoords="offset points", weight="bold")
    ax.set(xlim=(0, 1.05), ylim=(0, 1.05), xlabel="Attribute 1", ylabel="Attribute 2", aspect=1)
    ax.grid(False)


fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.9))
along = np.linspace(0.23, 1.05, 100)
for ax in axes:
    ax.plot(along, np.prod(A) / along, ":", color=GREY)
    ax.text(0.56, 0.47, "equal score", color=GREY, size=10)
axes[0].fill_between([0, A[0]], B[1], A[1], color=BLUE, alpha=0.15, linewidth=0)
axes[0].text(0.015, 0.33, "below A\nbut not B", color=BLUE, size=10)
draw_items(axes[0], A=A, B=B, D=decoy)
draw_items(axes[1], A=A, B=B, T=lookalike)
axes[0].set_title("Attraction: D helps A")
axes[1].set_title("Similarity: T hurts A")
bk.figure(
    fig,
    "decoys-plane",
    caption="""A and B have the same score. Left: the decoy D is plainly worse than A but not than
    B, which makes A look good. Right: T is as good as either and resembles A, so it takes more
    of A's admirers than of B's.""",
    alt="""Two plots of the attribute plane, with A at upper left and B at lower right on one curve.
    In the first, D lies below and left of A. In the second, T lies on the curve next to A.""",
)

# %% [markdown]
# (decoy-model)=
# ## The model
#
# The paper's Equation 1 adds a term for each effect to the BTL log-odds. Write
# $\delta_{ik} = \lVert x_i - x_k \rVert^2$. Then $p_{ij} = \sigma(z_{ij})$, where
#
# $$
# \begin{aligned}
# z_{ij} &= \underbrace{\log \frac{S_i}{S_j}}_{\text{1: BTL}} \\
# &+ \lambda \underbrace{\mathbb 1(S_i = S_j) \sum_{k:\, S_k = S_i}
#     \log \frac{\delta_{ik}}{\delta_{jk}}}_{\text{2: similarity}} \\
# &+ \lambda \underbrace{\sum_{k \text{ decoy for } i} \delta_{ik}}_{\text{3: pull to } i}
# - \lambda \underbrace{\sum_{k \text{ decoy for } j} \delta_{jk}}_{\text{4: pull to } j}.
# \end{aligned}
# $$ (decoy-equation)
#
# Term 2 is negative when an equally good item sits nearer to $i$ than to $j$. Terms 3 and 4 reward
# each side for its decoys, and the more so the further behind they are. The sums run over the whole
# catalogue: only $i$ and $j$ are compared, but every other item is the context.
#
# Three things need deciding before this can be run.
#
# - **Where λ goes.** The paper sets $\lambda = 5$ for its data, but prints the equation without
#   it. Its network uses λ to weigh everything but the first term, so we do the same.
# - **Which $k$ enter term 2.** With $k = i$ or $k = j$ the term takes the logarithm of zero, so $k$
#   must be a third item.
# - **What a decoy is.** The paper says it in two ways. In the definition beside the equation,
#   $k$ is a decoy for $i$ if $i$ dominates it. We call that the **printed** reading. The
#   introduction explains attraction by a third item that $i$ dominates *and the opponent $j$ does
#   not*. We call that the **relative** reading.
#
# ## A reversal of each kind
#
# Put A against B with one other item in the catalogue. Then mirror that item, so that it stands to
# B as it stood to A. We take the printed reading; on these items the two agree. The model captures
# an effect if the preference goes the way that {numref}`decoys-plane` says, and reverses when the
# third item changes sides.

# %%
catalogues = {
    "None": [A, B],
    "A decoy for A": [A, B, decoy],
    "A decoy for B": [A, B, decoy[::-1]],
    "A lookalike of A": [A, B, lookalike],
    "A lookalike of B": [A, B, lookalike[::-1]],
}
models = {name: equation_1(items, reading="printed") for name, items in catalogues.items()}
duels = pd.DataFrame(
    [
        (m.btl[0, 1], m.similarity[0, 1], m.attraction[0, 1], m.probabilities[0, 1])
        for m in models.values()
    ],
    index=pd.Index(models, name="Third item"),
    columns=["Term 1", "Term 2", "Terms 3 and 4", "P(A beats B)"],
)
bk.table(duels, precision=4)

# %% tags=["remove-input"]
alone, helped, hindered, crowded, spared = duels["P(A beats B)"]
for name, items in catalogues.items():
    assert np.isclose(equation_1(items).logits[0, 1], models[name].logits[0, 1])
reversed_by = int(helped > alone > hindered) + int(crowded < alone < spared)
scale = abs(duels["Term 2"]).max() / abs(duels["Terms 3 and 4"]).max()
assert reversed_by == 2 and scale > 10
bk.glue(helped=helped, hindered=hindered, scale=scale)
bk.verdict(
    "R2",
    ["does not hold", "holds in part", "holds"][reversed_by],
    ours=f"""From an even start, a decoy moves A's chance to {helped:.2f} or {hindered:.2f}, and a
    lookalike to {crowded:.4f} or {spared:.4f}, according to its side.""",
    rule="""Holds if, on three items, each effect goes in the known direction and reverses when the
    third item changes sides; in part if only one does.""",
)

# %% [markdown]
# The table gives the terms before λ multiplies them. Both effects are there, though on very
# different scales. The decoy nudges A from an even chance to {glue:text}`helped:.2f`. The
# lookalike's term is {glue:text}`scale:.0f` times as large, and settles the matter. It is also all
# or nothing: move T off the curve by a hair and it vanishes.
#
# ## As printed, the equation cannot cycle
#
# A **three-cycle** is a triple in which $i$ usually beats $j$, $j$ usually beats $k$, and $k$
# usually beats $i$. The paper draws 100 items with attributes uniform on $(0, 1)$, and reports 735
# of them. It is tempting to think that a model which reverses preferences must produce cycles. But
# a reversal compares two catalogues, and a cycle lives within one.
#
# :::{prf:theorem} The printed model is BTL
# :label: decoys-transitive
#
# Take the printed reading of {eq}`decoy-equation`, and a catalogue whose scores $S_i$ are distinct.
# Then, for any λ, the model is BTL with
#
# $$ s_i = \log S_i + \lambda \sum_{k:\, x_k < x_i} \delta_{ik}, $$
#
# and so it has no cycles.
# :::
#
# :::{prf:proof}
# With distinct scores the indicator in term 2 is zero. Under the printed reading, term 3 is a sum
# over the items that $i$ dominates, in which $j$ plays no part; term 4 is the same sum for $j$. So
# $z_{ij} = s_i - s_j$. Around any loop of items these differences add up to zero. A cycle would
# need them all to be positive.
# :::
#
# Scores drawn from a continuous distribution are distinct with probability one, so the theorem
# covers the paper's data. Decoys do change the ranking: adding one raises the strength of every
# item above it. But once the catalogue is fixed there *is* a ranking, and this book's estimators
# are the right tools for finding it. As a check, here is the number of cycles in one catalogue.

# %%
rng = np.random.default_rng(seed)
x = rng.random((100, 2))
printed = equation_1(x, reading="printed")
strength = printed.logits[:, 0]
assert np.allclose(printed.logits, strength[:, None] - strength)
count_cycles(beats(printed.probabilities))

# %% [markdown]
# ## The relative reading can
#
# Under the relative reading, an item that both sides dominate counts for neither. Term 3 becomes
#
# $$ \sum_{k \ne j:\; x_k < x_i,\; x_k \not< x_j} \delta_{ik}, $$
#
# which depends on the opponent. An item's bonus is no longer a property of that item, and the proof
# fails. Four items are enough for a cycle.

# %%
four = {"A": (0.2, 0.9), "B": (0.4, 0.52), "C": (0.95, 0.35), "D": (0.15, 0.45)}
chance = equation_1(list(four.values()), reading="relative").probabilities

# %%
fig, ax = plt.subplots(figsize=(5.2, 4.4))
points = np.array(list(four.values()))
draw_items(ax, **four)
for (winner, loser), place in {
    (1, 0): (0.2, 0.6),
    (0, 2): (0.62, 0.7),
    (2, 1): (0.6, 0.35),
}.items():
    assert chance[winner, loser] > 0.5
    arrow = {"arrowstyle": "-|>", "color": BLUE, "linewidth": 2, "shrinkA": 9, "shrinkB": 9}
    ax.annotate("", points[loser], points[winner], arrowprops=arrow | {"mutation_scale": 18})
    ax.text(*place, f"{chance[winner, loser]:.2f}", color=BLUE)
ax.fill_between([four["D"][0], 1.05], four["D"][1], 1.05, color=RED, alpha=0.08, linewidth=0)
ax.text(1.03, 0.98, "items here dominate D", color=RED, size=10, ha="right")
ax.set(ylim=(0.2, 1.05))
bk.figure(
    fig,
    "decoys-cycle",
    caption="""A cycle under the relative reading. Each arrow points from the likely winner to the
    loser, and carries the winner's chance.""",
    alt="Arrows run from A to C, from C to B and from B to A. D lies below and left of A and B.",
)

# %% tags=["remove-input"]
assert points[2].prod() > points[1].prod() > points[0].prod()

# %% [markdown]
# By score alone, C is the best of the three and A the worst. Follow the arrows of
# {numref}`decoys-cycle`. A and B both dominate D, so it drops out, and B wins on score. Against C,
# both may use D. It lies far behind A, which earns a bonus large enough to overturn C's lead. It
# lies close behind B, which does not.
#
# ## How many cycles among a hundred items?
#
# We draw fresh catalogues as the paper does, and count. Besides the two readings, we vary what else
# could have produced the published count. One candidate is rounding: a program that rounds scores
# before comparing them switches term 2 on. So we give the model a **tolerance**, within which
# scores count as equal.

# %%
variants = {
    "Printed": {"reading": "printed"},
    "Printed, tolerance 0.05": {"reading": "printed", "tolerance": 0.05},
    "Relative": {},
    "Relative, λ = 1": {"lam": 1},
    "Relative, λ = 25": {"lam": 25},
    "Relative, sum scores": {"score": "sum"},
    "Relative, tolerance 0.005": {"tolerance": 0.005},
    "Relative, tolerance 0.05": {"tolerance": 0.05},
}


def count_in_one_catalogue(rng):
    x = rng.random((100, 2))
    return {
        name: count_cycles(beats(equation_1(x, **settings).probabilities))
        for name, settings in variants.items()
    }


counts = simulate.repeat(count_in_one_catalogue, draws, (seed, 1))[list(variants)]

# %%
PUBLISHED = 735
low, middle, high = (counts.quantile(q) for q in (0.025, 0.5, 0.975))
fig, ax = plt.subplots(figsize=(7.2, 4.2))
colours = [RED if name.startswith("Printed") else BLUE for name in variants]
np.random.seed(seed)  # noqa: NPY002  (seaborn jitters with the global generator)
sns.stripplot(counts, orient="h", palette=colours, jitter=0.25, size=2.5, alpha=0.3, ax=ax)
ax.hlines(range(len(variants)), low, high, color="black", linewidth=1.2, zorder=4)
ax.plot(middle, range(len(variants)), "ko", markerfacecolor="white", zorder=5)
ax.axvline(PUBLISHED, color=GREY, linestyle="--", linewidth=1.2)
ax.text(PUBLISHED + 15, -0.1, f"published: {PUBLISHED}", color=GREY, va="center")
ax.set(xlabel="Three-cycles among 100 items", ylabel="Reading and settings")
bk.figure(
    fig,
    "decoys-counts",
    caption=f"""Cycles in {draws} catalogues, a dot for each, with the median and the central 95%.
    Unless stated, λ = 5, scores are products and equality is exact. Only the relative
    reading cycles then. Either reading reaches the published count with a loose tolerance.""",
    alt="""Eight rows of dots. The printed model's are all at zero, and the relative model's lie
    near one hundred. Rows with a tolerance of 0.05 reach several hundred or more.""",
)

# %% tags=["remove-input"]
loose = "Relative, tolerance 0.05"
cycles_printed, cycles_relative = middle["Printed"] > 0, middle["Relative"] > 0
assert counts["Printed"].max() == 0 and 0 < high["Relative"] < PUBLISHED
assert all(low[name] < PUBLISHED < high[name] for name in (loose, "Printed, tolerance 0.05"))
bk.glue(typical=middle["Relative"], few=low["Relative"], many=high["Relative"], loose=middle[loose])
bk.verdict(
    "R1",
    "holds" if cycles_printed else "holds in part" if cycles_relative else "does not hold",
    ours=f"""As printed, {counts["Printed"].sum()} cycles in {draws} catalogues, and provably none.
    In the relative reading, a median of {middle["Relative"]:.0f} (central 95%:
    {low["Relative"]:.0f} to {high["Relative"]:.0f}). Counting close scores as equal gives
    hundreds.""",
    rule="""Holds if the equation as printed has cycles in most catalogues drawn as in the paper;
    in part if only the reading of the paper's introduction has.""",
)

# %% [markdown]
# The idea is sound, but the printed definition does not carry it. With the introduction's
# definition a typical catalogue has {glue:text}`typical:.0f` cycles, well short of 735
# ({numref}`decoys-counts`). Treating scores within 0.05 as equal gives a median of
# {glue:text}`loose:.0f`, and makes even the printed reading cycle about as often. So the published
# count is within the model's reach. That does not tell us what the authors ran: the count rises
# with the tolerance, and some value was bound to match.
#
# From here on, **the decoy model** means the relative reading with $\lambda = 5$, product scores
# and exact equality. Each of those choices has its source in the paper's text. When the
# {doc}`next chapter <coupled_network>` looks for cycles, it tries the loose tolerance too.
#
# ## What a learner is up against
#
# Before asking anyone to learn this model from comparisons, it pays to look at one of its worlds.

# %%
world = draw_world(rng)
order = np.argsort(-ranking_scores(world.probabilities))
ranked = world.probabilities[np.ix_(order, order)]

# %%
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.6), sharey=True, layout="compressed")
image = axes[0].imshow(ranked, cmap="RdBu", vmin=0, vmax=1, extent=(0.5, 100.5, 100.5, 0.5))
fig.colorbar(image, ax=axes[0], shrink=0.75)
axes[0].set_title("Chance that the row wins")
rows, columns = np.nonzero(np.tril(beats(ranked)))
axes[1].plot([1, 100], [1, 100], color="#BBBBBB", linewidth=1)
axes[1].plot(columns + 1, rows + 1, ".", color=RED, markersize=4)
axes[1].set(xlim=(0.5, 100.5), ylim=(100.5, 0.5), aspect=1, title="Upsets")
axes[0].set(ylabel="Rank of the row")
for ax in axes:
    ax.set(xlabel="Rank of the column")
    ax.grid(False)
bk.figure(
    fig,
    "decoys-world",
    caption="""One world of the decoy model, with items sorted by how many others they beat. Left:
    away from the diagonal, results are all but certain. Right: the pairs in which the lower item
    is the favourite. Every cycle uses at least one, and they keep close to the diagonal.""",
    alt="""A matrix that is dark blue above its diagonal and dark red below, with a thin pale band
    between; beside it, a few dozen dots scattered just under a diagonal line.""",
)


# %% tags=["hide-input"]
def describe(rng):
    p = draw_world(rng).probabilities
    order = np.argsort(-ranking_scores(p))
    lower_wins = p[np.ix_(order, order)][np.tril_indices(100, -1)]
    return {
        "certain": np.mean(abs(lower_wins - 0.5) > 0.49),
        "upsets": np.mean(lower_wins > 0.5),
        "upset_chance": np.median(lower_wins[lower_wins > 0.5]),
    }


shape = simulate.repeat(describe, draws, (seed, 2))
certain = metrics.mean(shape["certain"])
assert certain.lower > 0.6 and shape["upsets"].mean() < 0.03
bk.glue(
    draws=draws,
    certain=certain.value,
    upsets=shape["upsets"].mean(),
    upset_chance=shape["upset_chance"].mean(),
)

# %% [markdown]
# Over {glue:text}`draws` such worlds, the favourite's chance exceeds 0.99 in
# {glue:text}`certain:.0%` of the pairs. A comparison there says who is better and next to nothing
# about by how much. Only {glue:text}`upsets:.1%` of the pairs go against the ranking, and the
# typical one of those does so with probability {glue:text}`upset_chance:.2f`. So the decoy model is
# a steep ranking with a thin seam of exceptions ({numref}`decoys-world`). To rank well, a learner
# need only find the slope. To find the cycles it must map the seam.
#
# ## Recap
#
# - A decoy helps the item that dominates it, and a lookalike hurts the item that it resembles.
#   The paper's model produces both reversals.
# - A reversal is not a cycle. If the context gives each item a bonus of its own, the result is
#   still BTL, and that is what the printed equation does.
# - Cycles need a bonus that depends on the opponent. The relative reading has one, and gives
#   about {glue:text}`typical:.0f` cycles among the 161,700 triples of 100 items.
#
# {doc}`The next chapter <coupled_network>` asks whether the paper's network can learn all this from
# comparisons.
#
# ## Exercises
#
# **1.** Show that under either reading, with $\lambda \ge 0$, an item is always the favourite
# against one that it dominates.
#
# :::{dropdown} Solution
# Let $x_j < x_i$. Then $S_i > S_j$, so term 1 is positive and term 2 is off. Whatever $j$
# dominates, $i$ dominates too, and from further away. In the printed reading term 3 therefore
# exceeds term 4, and in the relative reading term 4 is empty.
# :::
#
# **2.** Suppose that all the items of a catalogue have the same score. Can term 2 make them cycle?
#
# :::{dropdown} Solution
# No. With equal scores nobody dominates anybody, so only term 2 remains. Let
# $t_i = \sum_{k \ne i} \log \delta_{ik}$. The term is
# $(t_i - \log \delta_{ij}) - (t_j - \log \delta_{ji}) = t_i - t_j$, a difference of strengths once
# more. It makes cycles only by being on for some pairs and off for others.
# :::
#
# **3.** In {numref}`decoys-cycle`, for which λ is there a cycle? Work it out from the two
# inequalities that involve C, and then check.

# %% tags=["solution"]
# A beats C once λ δ(A, D) exceeds C's lead in log score; C beats B until λ δ(B, D) does.
terms = equation_1(points)
start, end = (terms.btl[2, i] / terms.attraction[i, 2] for i in (0, 1))
for lam, expected in [(0.99 * start, 0), (1.01 * start, 1), (0.99 * end, 1), (1.01 * end, 0)]:
    assert count_cycles(beats(equation_1(points, lam=lam).probabilities)) == expected
print(f"There is a cycle for λ between {start:.2f} and {end:.2f}.")
