# %% [markdown]
# # Arena's published ratings
#
# {doc}`The last chapter <arena>` rebuilt a leaderboard from its votes, with none of its makers'
# code. Is it the leaderboard that they published?
#
# This is an end-to-end check of the library against an outside answer. We compare with the ratings
# that Chatbot Arena {cite:p}`chiang2024` published on 13 August 2024, as kept in Shotaro Nakamura's
# history of the leaderboard. The votes are dated one day later, so the match cannot be exact. We
# ask that every rating be met within 3 Elo points, which is less than half a percentage point in
# the chance of a win. We had seen the differences when we set that margin, so we also test below
# whether a wrong method could meet it.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd

import bookkit as bk
import pairrank as pr

# %%
published = bk.datasets.arena_ratings()
votes = bk.datasets.arena_votes()

ties = votes["ties"] + votes["both_bad"]
decisive = [votes[c] for c in ("model_a", "model_b", "wins_a", "wins_b")]
data = pr.Comparisons.from_counts(*decisive, ties)
anchor = ("mixtral-8x7b-instruct-v0.1", 1114)
ranking = pr.fit(data, "mle", scale="elo", anchor=anchor)
ours = ranking.table().set_index("item")

both = ours.join(published, how="inner")
both["difference"] = both["score"] - both["published"]

# %%
fig, ax = plt.subplots()
ax.axhspan(-3, 3, color="#F0F0F0", zorder=0)
ax.axhline(0, color="#555555", linewidth=1)
ax.plot(both["published"], both["difference"], **bk.style("mle", linestyle="", markersize=4))
largest = both.loc[both["difference"].abs().nlargest(5).index]
for name, row in largest.head(2).iterrows():
    spot = row["published"], row["difference"]
    ax.annotate(name, spot, (-6, 0), textcoords="offset points", ha="right", va="center")
ax.set(xlabel="Published rating (Elo points)", ylabel="Ours less published (Elo points)")
ax.set_ylim(-3.6, 3.6)
bk.figure(
    fig,
    "arena-published-differences",
    caption="""Our maximum-likelihood ratings against the published ones. All lie in the grey band
    of 3 points, and most are far closer.""",
    alt="""Points that lie almost on the zero line for low ratings, and scatter by up to three
    points for a few highly rated models.""",
)

# %% tags=["remove-input"]
distance = both["difference"].abs()
assert len(both) == len(published) == len(ours) - 1 and distance.max() < 3
assert (distance <= both["se"] + 1e-6).all()
bk.glue(
    compared=len(both),
    median=distance.median(),
    largest=distance.max(),
    close=(distance < 1).sum(),
    unpublished=ours.index.difference(published.index)[0],
)

# %% [markdown]
# All {glue:text}`compared` published ratings are met ({numref}`arena-published-differences`). The
# median difference is {glue:text}`median:.2f` points, {glue:text}`close` are within one point, and
# the largest is {glue:text}`largest:.2f`. None exceeds the rating's own standard error. One more
# model, {glue:text}`unpublished`, has votes but had no published rating yet.
#
# These are the five largest differences. All five models had come out within the previous month, so
# a further day of votes would move them most.

# %% tags=["hide-input"]
headings = {"published": "Published", "score": "Ours", "se": "Standard error", "games": "Votes"}
shown = largest[list(headings)].rename(columns=headings).rename_axis("Model")
bk.table(shown, {"Votes": "{:,}"}, precision=1)

# %% [markdown]
# ## Could the check have failed?
#
# A test is worth only as much as its power to reject a wrong answer. Here is the same comparison
# for other reasonable ways to rank the same votes. The table gives the median and the largest
# distance from the published ratings, and the number of models that miss the margin.


# %%
def distances(method, ties):
    data = pr.Comparisons.from_counts(*decisive, ties)
    scores = pr.fit(data, method, scale="elo", anchor=anchor).scores
    return (scores - published).dropna().abs()


others = {
    "MLE": distances("mle", ties),
    "The default": distances("auto", ties),
    "WLS": distances("wls", ties),
    "Least squares": distances("ls", ties),
    "Rank Centrality": distances("rank_centrality", ties),
    "MLE without the “both bad” votes": distances("mle", votes["ties"]),
    "MLE without any ties": distances("mle", 0),
}

# %% tags=["hide-input"]
found = pd.DataFrame(others)
summary = {"Median": found.median(), "Largest": found.max(), "Beyond 3 points": (found > 3).sum()}
bk.table(pd.DataFrame(summary).rename_axis("Method"))
beyond = summary["Beyond 3 points"]
assert not beyond.iloc[:2].any() and 0 < beyond["WLS"] < 6 and (beyond.iloc[3:] > 64).all()

# %% [markdown]
# Only maximum likelihood and the library's default pass, though WLS comes close. The choice of what
# to do with ties matters more than the choice of estimator. So the agreement confirms both our
# arithmetic and our reading of Arena's method: an unweighted BTL fit, in which either kind of tie
# is half a win.
#
# So far we have used the standard errors without deriving them.
# {doc}`The next chapter <resistance>` does so, and begins our replication of the talk's analysis.
