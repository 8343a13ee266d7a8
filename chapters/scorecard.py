# %% [markdown]
# # Scorecard
#
# Which of the published claims survive a replication? Each row below is filled in by the chapter
# that tests it, while the book is built. A verdict links to its evidence, and to the rule that
# decided it. The rules were not registered in advance: we set their thresholds with pilot runs in
# hand, and then checked that the verdicts stand under other seeds.

# %% tags=["remove-input"]
import bookkit as bk
from bookkit import runs, summary

card = summary.scorecard(runs.finished())
count = card["outcome"].value_counts()
waiting = count.get(summary.NOT_RUN, 0)
bk.glue(
    claims=(~card.index.str.startswith("Q")).sum(),
    questions=card.index.str.startswith("Q").sum(),
    holds=count.get("holds", 0),
    in_part=count.get("holds in part", 0),
    fails=count.get("does not hold", 0),
    answered=count.get("answered", 0),
    coverage=f"Rows whose chapter did not run in this build: {waiting}."
    if waiting
    else "Every row was run in this build.",
)

# %% [markdown]
# Of {glue:text}`claims` claims, the verdict is *holds* for {glue:text}`holds`, *holds in part* for
# {glue:text}`in_part` and *does not hold* for {glue:text}`fails`. We answer {glue:text}`answered`
# of the talk's {glue:text}`questions` open questions. {glue:text}`coverage`
#
# ## The talk
#
# {cite:t}`hendrickx2023` presents weighted least squares (WLS) for the Bradley–Terry–Luce (BTL)
# model. Published values are given in this book's notation.

# %% tags=["remove-input"]
summary.show_claims(card, "W")

# %% [markdown]
# ## The talk's open questions

# %% tags=["remove-input"]
summary.show_claims(card, "Q")

# %% [markdown]
# ## The paper
#
# {cite:t}`mir2023` add decoy effects to the model, and learn them with a coupled neural network. We
# worked from the paper's text, which leaves several settings open. Each chapter says what we chose,
# and how much that matters.

# %% tags=["remove-input"]
summary.show_claims(card, "R")
