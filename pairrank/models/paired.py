"""Bradley-Terry-Luce for pairs, with another link, a first-side effect or Davidson's ties."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pairrank.arrays import Floats, sums
from pairrank.circuit.graph import Graph
from pairrank.data.comparisons import Comparisons
from pairrank.data.pairs import Pairs
from pairrank.models.base import Rows
from pairrank.models.information import Terms
from pairrank.models.links import LOGIT, Link, davidson_chances


@dataclass(frozen=True, eq=False)
class PairedModel:
    """`a` beats `b` with chance `link(s_a - s_b + side · home)`. See `Model` for the methods.

    A tie is half a win each, or with `davidson` a third outcome whose effect is `log ν`.
    """

    data: Comparisons
    link: Link = LOGIT
    home: bool = False
    davidson: bool = False
    virtual: Floats | None = None

    @cached_property
    def pairs(self) -> Pairs:
        return self.data.pairs_by_venue if self.home else self.data.pairs

    @property
    def graph(self) -> Graph:
        return self.pairs.graph

    @property
    def effects(self) -> tuple[str, ...]:
        return ("home",) * self.home + ("tie",) * self.davidson

    @property
    def schedule(self) -> Floats:
        return self.pairs.games

    @cached_property
    def wins(self) -> tuple[Floats, Floats]:
        if self.virtual is None and not self.pairs.ties.any():
            return self.pairs.wins_a, self.pairs.wins_b
        shared = (self.pairs.ties if self.virtual is None else self.pairs.ties + self.virtual) / 2
        return self.pairs.wins_a + shared, self.pairs.wins_b + shared

    def gaps(self, parameters: Floats) -> Floats:
        """The gap on each edge, first-side effect included."""
        gaps = self.graph.gaps(parameters)
        return (
            gaps if self.pairs.side is None else gaps + self.pairs.side * parameters[self.graph.n]
        )

    def terms(self, parameters: Floats) -> Terms:
        pairs, gaps = self.pairs, self.gaps(parameters)
        if not self.davidson:
            return _with_home(
                Terms.without_effects(*self.link.derivatives(gaps, *self.wins)), pairs.side
            )
        wins_a, wins_b = pairs.wins_a, pairs.wins_b
        if self.virtual is not None and not (wins_a.any() or wins_b.any()):
            wins_a = wins_b = self.virtual / 2  # Nothing but ties: ν needs some games that are not.
        terms = _davidson_terms(gaps, np.exp(parameters[-1]), wins_a, wins_b, pairs.ties)
        if self.virtual is not None:
            # Virtual games say who wins a decisive game, and nothing of how often games are tied.
            flow, conductance = LOGIT.derivatives(gaps, self.virtual / 2, self.virtual / 2)
            terms = Terms(terms.flow + flow, terms.conductance + conductance, *terms[2:])
        return _with_home(terms, pairs.side)

    def rows(self, parameters: Floats) -> Rows:
        data, edge, side = self.data, self.pairs.edge, self.pairs.side
        gaps = self.gaps(parameters)[edge]
        wins_a, wins_b = data.oriented_wins()
        if self.davidson:
            terms = _davidson_terms(gaps, np.exp(parameters[-1]), wins_a, wins_b, data.ties)
        else:
            half = data.ties / 2
            terms = Terms.without_effects(
                *self.link.derivatives(gaps, wins_a + half, wins_b + half)
            )
        terms = _with_home(terms, None if side is None else side[edge])
        return Rows(terms, edge, data.row_weight, data.cluster)

    def empirical(self) -> Terms:
        """Each edge aims at its own observed gap, with the information that it has there."""
        pairs = self.pairs
        counts = [pairs.wins_a, pairs.wins_b, pairs.ties] if self.davidson else list(self.wins)
        half = self._half_a_game()
        counts = [np.where(count > 0, count, half) for count in counts]
        # The half win steadies the ratio, and is not a game.
        share = pairs.games / sum(counts)
        wins_a, wins_b, *ties = (count * share for count in counts)
        if not self.davidson:
            gap = np.copysign(
                self.link.gap(np.minimum(wins_a, wins_b) / pairs.games), wins_a - wins_b
            )
            conductance = self.link.derivatives(gap, wins_a, wins_b)[1]
            return _with_home(Terms.without_effects(conductance * gap, conductance), pairs.side)
        gap, tie = np.log(wins_a / wins_b), ties[0] / np.sqrt(wins_a * wins_b)
        terms = _davidson_terms(gap, tie, wins_a, wins_b, ties[0])
        terms = terms._replace(
            flow=terms.conductance * gap + terms.coupling[0] * np.log(tie),
            effect_flow=terms.coupling * gap + terms.corner[0] * np.log(tie),
        )
        return _with_home(terms, pairs.side)

    def with_virtual(self, games: Floats) -> "PairedModel":
        return replace(self, virtual=games)

    def dispersion(self, parameters: Floats) -> float:
        """A half win varies less than a coin: `p(1 - p)`, less a quarter of the chance of a tie."""
        pairs = self.pairs
        if self.davidson or not pairs.ties.any():
            return 1.0
        p = self.link.chance(self.gaps(parameters))
        seen = pairs.wins_a @ (1 - p) ** 2 + pairs.wins_b @ p**2 + pairs.ties @ (p - 0.5) ** 2
        # Each fitted parameter hides one game's variance. Restoring it also keeps a lone tie vague.
        fitted = len(parameters) - len(self.graph.group_sizes)
        seen += fitted * np.average(p * (1 - p), weights=pairs.games)
        return float(seen / (seen + pairs.ties.sum() / 4))

    def _half_a_game(self) -> Floats:
        """Half a game at the edge's mean importance weight, and at most half of all its games."""
        pairs, weight = self.pairs, self.data.weight
        if weight is None:
            return np.minimum(pairs.games, 1) / 2
        real_games = sums(pairs.edge, self.data.row_games * (weight > 0))
        return pairs.games / np.maximum(real_games, 1) / 2


def _davidson_terms(
    gap: Floats, tie: Floats | float, wins_a: Floats, wins_b: Floats, ties: Floats
) -> Terms:
    win, draw, loss = davidson_chances(gap, tie)
    games, lead = wins_a + wins_b + ties, (win - loss) / 2
    return Terms(
        wins_a * (loss + draw / 2) - wins_b * (win + draw / 2) - ties * lead,
        games * (win * loss + draw * (win + loss) / 4),
        (ties * (win + loss) - (wins_a + wins_b) * draw)[None],
        (-games * draw * lead)[None],
        (games * draw * (win + loss))[None, None],
    )


def _with_home(terms: Terms, side: Floats | None) -> Terms:
    """Put the first-side effect before the others, by the chain rule."""
    if side is None:
        return terms
    coupling = np.vstack([terms.conductance * side, terms.coupling])
    corner = np.pad(terms.corner, [(1, 0), (1, 0), (0, 0)])
    corner[0] = corner[:, 0] = coupling * side
    effect_flow = np.vstack([terms.flow * side, terms.effect_flow])
    return Terms(terms.flow, terms.conductance, effect_flow, coupling, corner)
