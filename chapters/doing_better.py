# %% [markdown]
# # How much better can a learner do?
#
# In {doc}`the last chapter <coupled_network>` a network built for decoys ranked worse than plain
# BTL, and found almost none of the cycles. Was the network to blame, or is there little more to
# be had from the data?
#
# To find out we build a learner of our own, and hold it to three targets. All are from
# comparisons alone, on {ref}`the paper's split <paper-protocol>`.
#
# 1. With ten comparisons a pair, at most **half the pairwise disagreement** (PDA) of the coupled
#    network.
# 2. On the same data, a **lower log loss than BTL** on the test pairs.
# 3. With as many comparisons as it takes, **84% of the cycles**, twice the paper's figure, and
#    fewer false cycles than recovered ones.
#
# It will not meet them all. So we also ask how well *anyone* could do, and what changes when the
# items' attributes are known.

# %% tags=["parameters"]
seed = 0
k = 10
worlds = 20
sampled_worlds = 12
sweeps = 640
growth_worlds = 5
control_worlds = 8
coverage_worlds = 100

# %% tags=["hide-input"]
from dataclasses import replace
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import binomtest, norm

import bookkit as bk
import pairrank as pr
from pairrank import reversal
from pairrank.experiments import gallery, metrics, simulate
from pairrank.experiments.oracle import best_order, sample_attributes
from pairrank.experiments.protocol import beats, btl_probabilities, draw_world, pda
from pairrank.reversal.decoys import equation_1
from pairrank.reversal.evidence import surprise
from pairrank.reversal.networks import train_networks

rng = np.random.default_rng([seed, 2023])
NAMES = {method: look.label for method, look in bk.METHODS.items()} | {
    "btl": "BTL, smoothed",
    "prior": "BTL, learned prior",
    "attributes": "Ours, attributes known",
    "truth": "True probabilities",
}


def interval(estimate, digits=0):
    return "{:.{d}f} ({:.{d}f} to {:.{d}f})".format(*estimate, d=digits)


# %% [markdown]
# ## The learner
#
# Start with the smallest case that no ranking can describe. The table gives the learner's chance
# that the row beats the column.

# %%
hands = pr.Comparisons.from_counts(
    ["rock", "paper", "scissors"], ["scissors", "rock", "paper"], wins_a=27, wins_b=3
)
model = reversal.fit(hands)
bk.table(model.probabilities())

# %% tags=["remove-input"]
assert 0.85 < model.probability("rock", "scissors") < 0.9
assert abs(pr.fit(hands).probability("rock", "scissors") - 0.5) < 1e-6

# %% [markdown]
# BTL would call each of these games a coin toss. The learner reports the cycle, a little less
# boldly than the raw 27 in 30. It knows nothing of decoys. It writes the log-odds of a pair as
#
# $$
# z_{ij} = \underbrace{s_i - s_j}_{\text{scores}}
#   + \underbrace{\beta\, \phi_{ij}}_{\text{matchups}}
#   + \underbrace{\varepsilon_{ij}}_{\text{quirk}} .
# $$
#
# Each part changes sign when $i$ and $j$ swap, so $p_{ij} + p_{ji} = 1$.
#
# **Scores** carry the ranking. Their prior says that an item lies within about $\tau$ of the mean
# of its opponents. On a well-mixed schedule that is {ref}`the usual Gaussian prior <few-priors>`,
# but unlike that one it lets a long ladder of items keep climbing.
#
# **Matchups** are patterns that carry over from pair to pair, as when every fast player beats
# every slow, strong one. We take them from the blade-chest model {cite:p}`chen2016`. Each item
# has a blade $u_i$ and a chest $u'_i$, here of four numbers each, and
# $\phi_{ij} = u_i \cdot u'_j - u_j \cdot u'_i$. Five-fold cross-validation over the pairs chooses
# their ridge penalty. Each compared pair then takes its $\phi$ from the fold that left it out, so
# that the weight $\beta$ measures forecasts and not memory.
#
# **A quirk** $\varepsilon_{ij} \sim N(0, \rho^2)$ belongs to one pair alone. It lets a pair that
# has met often overrule the ranking, and it stops that pair from bending everyone else's scores.
# Scores can mimic a share $h_e$, the leverage, of any one pair's noise. So a compared pair's quirk
# gets the variance $\rho^2 (1 - h_e)$, which is none at all on a bridge.
#
# ### Averaging, by least squares
#
# Most pairs in a decoy world end 10–0. Such a result puts a floor under $z$ and no ceiling over
# it. The most probable $z$ then sits close to the floor, while most of the posterior lies well
# above. To predict we want the posterior's *mean*, and expectation propagation
# {cite:p}`minka2001` gets it with a tool that we already have.
#
# Suppose that every pair $e$ were a Gaussian measurement, with a target $y_e$ and a conductance
# $c_e$. The posterior would be Gaussian, and {ref}`one weighted least squares
# <least-squares-laplacian>` would give its mean and covariance. To choose the measurement of one
# pair, take it out, and let the others forecast that pair: $z \sim N(\mu, V)$. The chance of its
# $W$ wins and $W'$ losses under this forecast is
#
# $$
# Z = \int N(z;\, \mu, V)\; \sigma(z)^{W} \sigma(-z)^{W'}\, dz .
# $$
#
# Write $g = \partial \log Z / \partial \mu$ and $q = -\partial^2 \log Z / \partial \mu^2$.
# Differentiating under the integral shows that the results move the mean of $z$ to $\mu + V g$,
# and its variance to $V - V^2 q$. A Gaussian measurement has just that effect if
#
# $$
# c_e = \frac{q}{1 - V q}, \qquad y_e = \mu + \frac{g}{q} .
# $$ (better-site)

# %%
mu, V = 2.0, 16.0
_, (g,), (q,) = surprise(*np.array([[mu], [V], [10], [0]]))
z = np.linspace(-8, 16, 600)
forecast, likelihood = norm.pdf(z, mu, V**0.5), expit(z) ** 10
exact = forecast * likelihood / np.trapezoid(forecast * likelihood, z)
mode, centre = z[exact.argmax()], mu + V * g

fig, ax = plt.subplots(figsize=(6.8, 3.5))
ax.plot(z, forecast, ":", color=bk.COLOURS[6], label="The others' forecast")
ax.plot(z, 0.2 * likelihood, "-.", color=bk.COLOURS[1], label="Likelihood of 10–0 (scaled)")
ax.fill_between(z, exact, color=bk.COLOURS[4], alpha=0.6, linewidth=0, label="Their product")
matched = norm.pdf(z, centre, (V - V**2 * q) ** 0.5)
ax.plot(z, matched, color=bk.METHODS["learner"].color, label="The matching Gaussian")
ax.set(xlabel="Log-odds of the pair, $z$", ylabel="Density", xlim=(-8, 16), ylim=(0, None))
ax.legend(loc="upper left")
bk.figure(
    fig,
    "better-one-pair",
    caption=f"""A 10–0 result cuts off the left of the forecast. What remains peaks at {mode:.1f}
    but has its mean at {centre:.1f}. The learner keeps the mean and the variance.""",
    alt="""A wide bell curve, a step that rises near two, their lopsided product, and a narrower
    bell curve centred to the right of that product's peak.""",
)

# %% tags=["remove-input"]
assert mode < centre - 0.5 and abs(np.trapezoid(z * exact, z) - centre) < 0.02

# %% [markdown]
# {numref}`better-one-pair` shows the step. The learner takes it for all pairs at once, solves
# again, and repeats until nothing moves. (A quirk adds its variance to $V$ inside $Z$, but not in
# {eq}`better-site`.) The same rounds move $\tau$ and $\rho$ towards the values that make the data
# most probable, so there is nothing to tune.
#
# ### Knowing when to stop at BTL
#
# Any quirk or matchup, however small, turns some near-ties into cycles. So the extra parts have to
# earn their place. Each $Z$ is a forecast of one pair from all the others, which makes
# $\sum_e \log Z_e$ a leave-one-out score that comes free. The learner fits scores alone, then adds
# quirks, then matchups. It keeps the best of them only if that beats scores alone by six nats (a
# factor of $e^6$ in the probability of the data), and otherwise predicts no cycles at all.

# %%
world = draw_world(rng, "decoy")
model = reversal.fit(world.compare(world.train, k, rng))
bk.table(pd.DataFrame([model.settings]), index=False)

# %% [markdown]
# Those are $\tau$, $\rho$ and $\beta$ for one decoy world: a very steep ranking, with small
# exceptions. A zero marks a part that did not earn its place.
#
# ## Ten comparisons a pair
#
# We developed the learner on other worlds than the {glue:text}`worlds` drawn here. Every method
# sees the same ten comparisons of each training pair, and nothing else. The coupled network has the
# last chapter's plain settings, on which a search of validation data brought no clear gain under
# decoys. We also enter the blade-chest model by itself, and two BTL fits: smoothed MLE, against
# which the second target is judged, and one with {ref}`a learned prior <few-priors>`.

# %%
drawn = [draw_world(rng, "decoy") for _ in range(worlds)]
training = [world.compare(world.train, k, rng) for world in drawn]


def contest(datasets, methods):
    networks = train_networks(datasets, "coupled", seed=rng)
    for world, data, network in zip(drawn, datasets, networks, strict=True):
        yield {"method": "coupled"} | world.measure(network.probabilities)
        widened = pr.fit(data, "smoothed", prior="learn").scores
        yield {"method": "prior"} | world.measure(btl_probabilities(widened))
        for method in methods:
            model = reversal.fit(data, method, seed=rng)
            yield {"method": method} | world.measure(model.probabilities())
        yield {"method": "truth"} | world.measure(world.probabilities)


runs = pd.DataFrame(contest(training, ["btl", "blade_chest", "learner"]))


# %% tags=["hide-input"]
def of(frame, method, column):
    return frame.loc[frame["method"] == method, column].to_numpy()


def versus(frame, method, other, column):
    return metrics.ratio(of(frame, method, column), of(frame, other, column))


def scoreboard(frame):
    rows = {
        NAMES[m]: {
            "PDA": of(frame, m, "pda").mean(),
            "÷ coupled": interval(versus(frame, m, "coupled", "pda"), 2),
            "Log loss": of(frame, m, "log_loss").mean(),
            "÷ BTL": interval(versus(frame, m, "btl", "log_loss"), 3),
        }
        for m in frame["method"].unique()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Method")
    table.loc[NAMES["coupled"], "÷ coupled"] = table.loc[NAMES["btl"], "÷ BTL"] = "1"
    bk.table(table, {"PDA": "{:.1f}", "Log loss": "{:.4f}"})


scoreboard(runs)

# %% tags=["remove-input"]
halving, loss = (
    versus(runs, "learner", "coupled", "pda"),
    versus(runs, "learner", "btl", "log_loss"),
)
means = runs.groupby("method").mean()
over_btl, gap = (
    versus(runs, "learner", "btl", "pda"),
    means["log_loss"] - means["log_loss"]["truth"],
)
assert 0.42 < halving.value < 0.75 and loss.upper < 1 and 0.84 < over_btl.value < 1.07
over_prior = versus(runs, "learner", "prior", "log_loss")
assert over_prior.upper < 1
first_target = "met" if halving.value <= 0.5 else "missed"
bk.glue(
    worlds=worlds,
    halving=halving.value,
    first_target=first_target,
    over_btl=over_btl.value,
    loss_gain=1 - loss.value,
    excess_gain=1 - gap["learner"] / gap["btl"],
    prior_gain=1 - over_prior.value,
)

# %% [markdown]
# Brackets hold 95% intervals for ratios on the same worlds. Every method's probabilities become
# a ranking by the same rule, the number of items that each is expected to beat.
#
# Our learner has {glue:text}`halving:.2f` times the PDA of the coupled network, so **the first
# target is {glue:text}`first_target`**. Most of that gain is available to plain BTL, against
# which the ratio is {glue:text}`over_btl:.2f`.
#
# **The second target is met.** The log loss is {glue:text}`loss_gain:.1%` below smoothed MLE's,
# and {glue:text}`prior_gain:.1%` below the learned prior's. Most of any log loss here is the games'
# own randomness, which even the true probabilities pay. Of the rest of smoothed MLE's, the
# learner removes {glue:text}`excess_gain:.0%`.
#
# The split also holds validation pairs, which our learner has no need of. It could train on them.
# To be fair we then let every method do so.

# %%
both = [d + w.compare(w.validation, k, rng) for w, d in zip(drawn, training, strict=True)]
more = pd.DataFrame(contest(both, ["btl", "learner"]))
scoreboard(more)

# %% tags=["remove-input"]
level = versus(more, "learner", "coupled", "pda")
uneven = metrics.ratio(of(more, "learner", "pda"), of(runs, "coupled", "pda"))
assert uneven.value < min(level.value, halving.value)
bk.glue(level=level.value, uneven=uneven.value)

# %% [markdown]
# On equal terms the ratio is now {glue:text}`level:.2f`. Against the network as the paper trains
# it, the ratio would be {glue:text}`uneven:.2f`. We do not count that, since it compares a learner
# that trained on half of the pairs with one that trained on 30%.
#
# ## Could anyone reach a half?
#
# There are two limits. The first is that a world with cycles has no perfect ranking. The tables
# show this for the *true* probabilities. Moving items up and down for as long as that helps
# improves on their ranking, but still leaves a PDA of {glue:text}`floor:.0f`.
#
# The second is that seven pairs in ten never meet. To measure what this costs, give a learner
# everything but the attributes: the equation, its λ, and the uniform law that the attributes were
# drawn from. Let it compute the posterior, and choose the order with the fewest expected
# disagreements. On average, no method that sees only the comparisons can order all the pairs better
# than this **ideal learner**. We score it on the test pairs, like the others.
#
# We sample its posterior by moving one item at a time in the attribute plane, under the Metropolis
# rule. Such a chain is hard to start, so we cheat and start it at the true attributes. They are
# themselves a draw from the posterior, but the chain remembers them for a long time. So its error
# begins too low, and climbs as it forgets.

# %%
some = drawn[:sampled_worlds]
chain = sample_attributes([w.attributes for w in some], training[:sampled_worlds], rng)
samples = np.array(list(islice(chain, sweeps)))


def ideal(length):
    """Predict from about 100 samples of the second half of a run."""
    for at, world in enumerate(some):
        kept = samples[length // 2 : length : max(length // 200, 1), at]
        chances = np.array([equation_1(x).probabilities for x in kept])
        belief = (chances > 0.5).mean(axis=0)
        errors = pda(best_order(belief), world.probabilities, world.test)
        yield world.measure(belief) | {"sweeps": length, "pda": errors}


lengths = [sweeps // 4**power for power in (3, 2, 1, 0)]
bound = pd.DataFrame([row for length in lengths for row in ideal(length)])
floors = [pda(best_order(1.0 * beats(w.probabilities)), w.probabilities, w.test) for w in some]

# %%
coupled, ours = (of(runs, m, "pda")[:sampled_worlds] for m in ("coupled", "learner"))
climb = np.array([metrics.ratio(rows["pda"], coupled) for _, rows in bound.groupby("sweeps")])
fig, ax = plt.subplots(figsize=(6.8, 3.9))
bk.band(
    ax, lengths, *climb.T, color=bk.COLOURS[3], marker="o", label="Ideal learner, from the truth"
)
ax.axhline(ours.mean() / coupled.mean(), **bk.style("learner", marker=""))
ax.axhline(0.5, color=bk.COLOURS[1], linestyle="--", label="Target")
ax.axhline(
    np.mean(floors) / coupled.mean(), **bk.style("truth", label="True probabilities, best order")
)
ax.set(xscale="log", xlabel="Sweeps of the chain", ylabel="PDA ÷ the coupled network's")
ax.set(ylim=(0, 0.8), xticks=lengths, xticklabels=lengths)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
bk.figure(
    fig,
    "better-ideal",
    caption=f"""As the ideal learner forgets the answer that it started from, its error climbs to
    about the target. The first {sampled_worlds} worlds, with a 95% interval.""",
    alt="""A rising curve ends near a dashed line at one half, below the line of our learner. A
    dotted line for the true probabilities lies far lower.""",
)

# %% tags=["remove-input"]
longest = bound[bound["sweeps"] == sweeps]
room = metrics.ratio(longest["pda"], ours)
assert 0.33 < climb[-1, 0] < 0.68 and climb[0, 0] < climb[-1, 0] and 0.7 < room.value < 1.03
assert np.mean(floors) < longest["pda"].mean() / 2
ideal_share = longest["recovered_cycles"].sum() / longest["true_cycles"].sum()
assert ideal_share < 0.6
bk.glue(
    floor=np.mean(floors),
    sweeps=sweeps,
    ideal=climb[-1, 0],
    ideal_low=climb[-1, 1],
    ideal_high=climb[-1, 2],
    room=room.value,
    ideal_share=ideal_share,
)

# %% [markdown]
# After {glue:text}`sweeps` sweeps the ideal learner stands at {glue:text}`ideal:.2f` of the
# coupled network's PDA ({glue:text}`ideal_low:.2f` to {glue:text}`ideal_high:.2f`;
# {numref}`better-ideal`). That is {glue:text}`room:.2f` of our learner's. A finite chain gives an
# estimate and not a proof: its memory flatters it, while its few samples and a merely local search
# for the order cost it a little. But it says that a half is about what one gets by knowing the
# formula and starting from the answer, and that leaves little hope for a method that does neither.
#
# Even so helped, the ideal learner recovers only {glue:text}`ideal_share:.0%` of the cycles. Ten
# comparisons of 30% of the pairs give too blurred a map of the attribute plane.
#
# ## How many comparisons do the cycles take?
#
# We can add comparisons in two ways: more games between the same training pairs, or games between
# all pairs. The second abandons the paper's split, and has no pairs left to test on, but cycles are
# counted over all triples in any case.

# %%
GAMES = {"Training pairs": [10, 100, 1000, 10_000], "All pairs": [10, 100, 300, 1000]}


def grow(rng):
    world = draw_world(rng, "decoy")
    for name, pairs in zip(GAMES, [world.train, gallery.complete(100)], strict=True):
        for games in GAMES[name]:
            model = reversal.fit(world.compare(pairs, games, rng), seed=rng)
            yield {"pairs": name, "games": games} | world.measure(model.probabilities())


growth = simulate.repeat(grow, growth_worlds, (seed, 1))

# %%
found, false = (
    100 * metrics.summarise(growth, ["pairs", "games"], column, over="true_cycles")
    for column in ("recovered_cycles", "false_cycles")
)
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.7), sharey=True)
for ax, name in zip(axes, GAMES, strict=True):
    bk.band(ax, GAMES[name], *found.loc[name].to_numpy().T, "learner", label="Recovered")
    look = {"color": bk.COLOURS[2], "marker": "x", "linestyle": "-.", "label": "False"}
    bk.band(ax, GAMES[name], *false.loc[name].to_numpy().T, **look)
    ax.axhline(84, color=bk.COLOURS[1], linestyle="--", label="Target")
    ax.set(xscale="log", xlabel="Comparisons a pair, $k$", title=name, ylim=(0, 100))
    ax.set_xticks(GAMES[name], [f"{games:,}" for games in GAMES[name]])
axes[0].set_ylabel("Cycles, % of the true number")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
bk.figure(
    fig,
    "better-cycles",
    caption=f"""On the training pairs alone, most cycles stay hidden however many the games. Once
    every pair is compared, more games find nearly all. Our learner on {growth_worlds} worlds, with
    95% intervals.""",
    alt="""Two panels. On training pairs the recovered and false curves both stay far below the
    target. On all pairs the recovered curve rises through the target and the false one falls.""",
)

# %% tags=["remove-input"]
share, invented = found["value"], false["value"]
enough = share["All pairs"][(share >= 84)["All pairs"] & (invented < share)["All pairs"]]
assert len(enough) and enough.index[0] > 10 and share["Training pairs"].max() < 55
bk.glue(
    few_share=share["Training pairs", 10],
    few_false=invented["Training pairs", 10],
    many_share=share["Training pairs", 10_000],
    enough=int(enough.index[0]),
    enough_share=enough.iloc[0],
    enough_false=invented["All pairs", enough.index[0]],
)

# %% [markdown]
# **On the paper's split the third target is missed at every $k$ that we tried**
# ({numref}`better-cycles`). In these few worlds, ten comparisons a pair recover
# {glue:text}`few_share:.0f`% of the cycles, along with {glue:text}`few_false:.0f` false ones for
# every hundred true, so a cycle reported from so little data deserves no trust. Ten thousand
# recover {glue:text}`many_share:.0f`%. A cycle hinges on one close pair, and if that pair never
# meets, our learner has only the matchups to go on. They capture the broad shape of the decoy term,
# but not its detail.
#
# **With all pairs compared, it is met at {glue:text}`enough:,` comparisons a pair**, the first of
# our steps to do so. There the learner recovers {glue:text}`enough_share:.0f`% of the cycles, with
# {glue:text}`enough_false:.0f` false for every hundred true.
#
# ## Does it do harm elsewhere?
#
# A default has to be safe on data that it was not built for. So we try it on the paper's two BTL
# worlds, where there is nothing to find. We also try a world with cycles but no decoys, in which
# each item has a score and secretly plays rock, paper or scissors. The winning hand adds 1 to the
# log-odds.


# %%
def three_hands(rng):
    scores, hand = rng.normal(0, 0.7, 100), rng.integers(3, size=100)
    edge = (hand[:, None] - hand + 1) % 3 - 1
    return replace(draw_world(rng), probabilities=expit(scores[:, None] - scores + edge))


def control(rng):
    kinds = {f"BTL, {kind}": draw_world(rng, kind.lower()) for kind in ("uniform", "Gaussian")}
    for kind, world in (kinds | {"Three hands": three_hands(rng)}).items():
        data = world.compare(world.train, k, rng)
        for method in "btl", "blade_chest", "learner":
            model = reversal.fit(data, method, seed=rng)
            yield {"world": kind, "method": method} | world.measure(model.probabilities())


controls = simulate.repeat(control, control_worlds, (seed, 2))

# %% tags=["hide-input"]
summary = controls.groupby(["world", "method"], sort=False).mean()
against = {
    (kind, m): interval(versus(rows, m, "btl", "log_loss"), 4) if m != "btl" else "1"
    for kind, rows in controls.groupby("world")
    for m in rows["method"].unique()
}
shown = {
    "PDA": summary["pda"],
    "Log loss ÷ BTL": pd.Series(against),
    "Recovered cycles": summary["recovered_cycles"],
    "False cycles": summary["false_cycles"],
}
shown = pd.DataFrame(shown, summary.index).rename(NAMES | {"btl": "BTL"})
formats = dict.fromkeys(["PDA", "Recovered cycles", "False cycles"], "{:,.0f}")
bk.table(shown.rename_axis(["World", "Method"]), formats)

# %% tags=["remove-input"]
plain, cyclic = (controls[(controls["world"] == "Three hands") == it] for it in (False, True))
clean = int((of(plain, "learner", "false_cycles") == 0).sum())
harm = versus(plain, "learner", "btl", "log_loss")
hands_share = (
    of(cyclic, "learner", "recovered_cycles").sum() / of(cyclic, "btl", "true_cycles").sum()
)
hands_gain = 1 - versus(cyclic, "learner", "btl", "log_loss").value
assert harm.value < 1.001 and clean >= 0.75 * 2 * control_worlds
assert hands_share > 0.5 and hands_gain > 0.05
bk.glue(
    control_worlds=control_worlds,
    clean=clean,
    plain=2 * control_worlds,
    hands_share=hands_share,
    hands_gain=hands_gain,
)

# %% [markdown]
# These are means over {glue:text}`control_worlds` worlds of each kind. On BTL data the learner
# matches BTL, and in {glue:text}`clean` of the {glue:text}`plain` worlds it predicts no cycle at
# all. That is no guarantee, as luck will now and then clear the six nats.
#
# With three hands it cuts the log loss by {glue:text}`hands_gain:.0%` and recovers
# {glue:text}`hands_share:.0%` of the cycles, from the same ten comparisons of 30% of the pairs.
# Cycles are not hard to learn as such. The decoy model's are, because they are rare and faint.
#
# ## What known attributes buy
#
# A shop knows the price and the quality of what it sells. Given the attributes, every term of
# {ref}`the decoy model <decoy-model>` can be computed, and only its weight is unknown. The terms
# take the place of $\phi$, and two hundred unknown attributes become a regression on three
# features.

# %%
informed = [
    reversal.fit(data, attributes=pd.DataFrame(world.attributes))
    for world, data in zip(drawn, training, strict=True)
]
bk.table(informed[0].effects)

# %% [markdown]
# The true weights are 1 and $\lambda = 5$. No two scores are equal in this world, so the similarity
# term is zero throughout and its weight cannot be measured. Here is the contest again, on the same
# training pairs.

# %% tags=["hide-input"]
told = [w.measure(m.probabilities()) for w, m in zip(drawn, informed, strict=True)]
final = pd.concat([runs, pd.DataFrame(told).assign(method="attributes")])
rows = {
    NAMES[m]: {
        "PDA": interval(metrics.mean(of(final, m, "pda"))),
        "Log loss": of(final, m, "log_loss").mean(),
        "Recovered cycles": of(final, m, "recovered_cycles").sum()
        / of(final, m, "true_cycles").sum(),
        "False cycles": of(final, m, "false_cycles").mean(),
    }
    for m in ("coupled", "learner", "attributes", "truth")
}
formats = {"Log loss": "{:.4f}", "Recovered cycles": "{:.0%}", "False cycles": "{:.1f}"}
bk.table(pd.DataFrame.from_dict(rows, orient="index").rename_axis("Method"), formats)

# %% tags=["remove-input"]
known = versus(final, "attributes", "coupled", "pda").value
known_share = rows[NAMES["attributes"]]["Recovered cycles"]
assert known < 0.4 and known_share > 0.9 and rows[NAMES["attributes"]]["False cycles"] < 20
assert informed[0].effects.loc["similarity"].isna().all()
bk.glue(known=known, known_share=known_share)

# %% [markdown]
# The PDA falls to {glue:text}`known:.2f` of the coupled network's, about that of the true
# probabilities, and {glue:text}`known_share:.0%` of the cycles are recovered. This is another task
# than the paper's, and it also assumes the right formula.
#
# Real attributes never explain everything, and a regression that thought so would be too sure of
# its weights. So the learner tries adding scores and quirks to the terms, under the same six-nat
# rule. We check its 95% intervals on worlds of 40 items: some that follow the equation exactly,
# and some with hidden scores and quirks added, each of standard deviation 0.7.


# %%
def covered(rng):
    world = draw_world(rng, "decoy", n=40)
    own, quirk = rng.standard_normal(40), np.triu(rng.standard_normal((40, 40)), 1)
    for name, size in ("The equation", 0), ("With hidden parts", 0.7):
        logits = equation_1(world.attributes).logits + size * (own[:, None] - own + quirk - quirk.T)
        data = replace(world, probabilities=expit(logits)).compare(world.train, k, rng)
        effects = reversal.fit(data, attributes=pd.DataFrame(world.attributes)).effects
        for term, truth in ("score", 1), ("attraction", 5):
            estimate, se, lower, upper = effects.loc[term]
            hit = lower < truth < upper
            yield {"World": name, "Term": term, "Estimate": estimate, "Error": se, "hit": hit}


checks = simulate.repeat(covered, coverage_worlds, (seed, 3))


# %% tags=["hide-input"]
def with_range(hits):
    test = binomtest(int(hits.sum()), len(hits))
    return interval(100 * np.r_[test.statistic, test.proportion_ci()])


cells = checks.groupby(["World", "Term"], sort=False)
coverage = {
    "Mean estimate": cells["Estimate"].mean(),
    "Mean standard error": cells["Error"].mean(),
    "Covered, %": cells["hit"].agg(with_range),
}
bk.table(pd.DataFrame(coverage))

# %% tags=["remove-input"]
errors = cells["Error"].mean()
assert cells["hit"].mean().min() > 0.8
assert (errors["With hidden parts"] > errors["The equation"]).all()
bk.glue(covered=checks["hit"].mean(), coverage_worlds=coverage_worlds)

# %% [markdown]
# Over {glue:text}`coverage_worlds` worlds of each kind, {glue:text}`covered:.0%` of the intervals
# hold the true weight. They widen when something is hidden, as they should.
#
# ## Recap
#
# - `reversal.fit` is BTL, averaged over its posterior, with quirks and matchups added only when
#   they forecast left-out pairs clearly better. Each round is a weighted least squares.
# - On the paper's task it has {glue:text}`halving:.2f` of the coupled network's PDA, and a lower
#   log loss than BTL. An ideal learner that starts from the answer gets {glue:text}`ideal:.2f`.
# - The decoy model's cycles need the close pairs themselves to meet, and often. Cycles with a
#   broad pattern behind them are far cheaper.
# - Knowing the attributes is worth more than any cleverness without them.
#
# {doc}`The next chapter <real_reversals>` leaves simulated worlds for real ones.
#
# ## Exercises
#
# **1.** Derive {eq}`better-site`.
#
# :::{dropdown} Solution
# A measurement with conductance $c$ and target $y$ takes the precision from $1/V$ to $1/V + c$.
# Setting that equal to $1/(V - V^2 q)$ gives $c = q / (1 - Vq)$. It moves the mean by
# $(y - \mu)\, cV / (1 + cV) = (y - \mu)\, V q$. Setting that equal to $V g$ gives $y = \mu + g/q$.
# :::
#
# **2.** What do the target and the conductance become when the other pairs leave no doubt, so that
# $V \to 0$?
#
# :::{dropdown} Solution
# Then $Z$ is the likelihood at $\mu$. With $p = \sigma(\mu)$ and $k = W + W'$, we get
# $g = W - kp$ and $c = q = kp(1 - p)$. So $y = \mu + (W - kp)/c$. These are the target and the
# conductance of {ref}`a Newton step for the MLE <least-squares-newton>`.
# :::
#
# **3.** A cycle hinges on a pair whose favourite wins 55% of the time. How many games name that
# favourite correctly 19 times in 20?
#
# :::{dropdown} Solution
# The share of wins has a standard deviation of about $1 / (2\sqrt{k})$, and 0.05 must be 1.645 of
# those. So $k \approx 270$, which is the scale of the right panel of {numref}`better-cycles`.
# :::
#
# **4.** Why would $\beta$ come out too large if $\phi$ were fitted to all the pairs?
#
# :::{dropdown} Solution
# Blades and chests can fit part of any noise. A pair's $\phi$ would then agree with its own
# results even on pure BTL data, and the second fit would take that agreement for a forecast.
# :::
