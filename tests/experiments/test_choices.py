import numpy as np
import pytest

from pairrank import InputError
from pairrank.experiments.choices import Choices, context_terms, cross_validate

A, B = (1, 0), (0, 1)


def test_terms_of_the_three_classic_menus():
    assert context_terms([A, B, (0.75, -0.25)]).tolist() == [[0.125, 0, 0], [0, 0, 0], [0, 0, 0]]
    lookalike = context_terms([A, B, (0.9, 0.1)], tolerance=1e-9)
    assert lookalike[0, 1] - lookalike[1, 1] == pytest.approx(np.log(0.02 / 1.62))
    assert context_terms([A, B, (2, -1)])[:, 2].tolist() == [1, 0, 0]


def two_menus(first, second):
    """Counts of (A, B, decoy) with a decoy for A and with one for B, dealt among five people."""
    menu = np.repeat([0, 1], [sum(first), sum(second)])
    chosen = np.repeat([0, 1, 2, 0, 1, 2], [*first, *second])
    terms = np.array([context_terms([A, B, decoy]) for decoy in [(0.5, -0.5), (-0.5, 0.5)]])
    options = np.array([[0, 1, 2], [0, 1, 3]])
    return Choices(np.arange(len(menu)) % 5, options[menu], chosen, terms[menu])


def test_the_effect_is_the_log_odds_ratio_between_the_menus():
    result = cross_validate(two_menus((60, 20, 5), (25, 50, 5)), ["attraction"], width=1e3)
    # The term is 0.5 for A in one menu and for B in the other, so the odds differ by exp(β).
    assert result.effects.loc["attraction", "estimate"] == pytest.approx(np.log(6), abs=1e-3)
    assert result.loss[0] == pytest.approx(-np.log(60 / 85), abs=1e-3)


def test_a_person_is_predicted_from_the_others_alone():
    person, chosen = np.repeat([0, 1, 2], 4), np.array([0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1])
    choices = Choices(person, np.tile([0, 1], (12, 1)), chosen, np.zeros((12, 2, 3)))
    assert cross_validate(choices, width=1e3).loss[0] == pytest.approx(-np.log(3 / 8), abs=1e-3)


def test_a_term_that_never_occurs_is_refused():
    with pytest.raises(InputError, match="similarity is zero"):
        cross_validate(two_menus((6, 2, 1), (2, 6, 1)), ["similarity"])
