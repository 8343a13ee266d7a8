"""Rankings from dated results: who is best today, how sure that is, and how it came about."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from oracles import data_file
from scipy import optimize
from scipy.special import expit, log_expit

import pairrank as pr
from pairrank.experiments import drifting


def simulated(seed, motion="reverting", schedule="random", n=30, years=6, pace=0.6):
    rng = np.random.default_rng(seed)
    truth = drifting.paths(motion, n, years, pace, rng)
    return truth, drifting.tournament(truth, schedule, rng)


def error(ranking, truth):
    return np.sqrt(np.mean((ranking.strengths - truth[-1] + truth[-1].mean()) ** 2))


@pytest.fixture(scope="module")
def league():
    truth, data = simulated(0)
    return truth, data, pr.fit(data)


def test_todays_scores_and_errors_are_those_of_a_dense_gaussian_process():
    """The oracle has a node for each item and round, and knows nothing of periods or chains."""
    _, data = simulated(1, n=10, years=3, pace=0.9)
    ranking = pr.fit(data, drift=0.9)
    paths = ranking.estimate.paths
    days, when = np.unique(data.date, return_inverse=True)
    years = (days - days[0]).astype(float) / 365.2425
    variance = paths.drift.variances[0]
    one = variance * np.exp(-(0.9**2) * np.abs(years[:, None] - years) / (2 * variance))
    precision, nodes = np.kron(np.eye(10), np.linalg.inv(one)), np.eye(10 * len(days))
    design = nodes[data.a * len(days) + when] - nodes[data.b * len(days) + when]
    scores = np.zeros(len(nodes))
    for _ in range(6):
        p = expit(design @ scores)
        covariance = np.linalg.inv(precision + design.T * (p * (1 - p)) @ design)
        scores += covariance @ (design.T @ (data.wins_a - p) - precision @ scores)
    today = (np.eye(10) - 0.1) @ nodes[len(days) - 1 :: len(days)]
    errors = np.sqrt((today @ covariance @ today.T).diagonal())
    assert np.abs(ranking.strengths - today @ scores).max() < errors.min() / 3
    assert np.sqrt(ranking.covariance.variances) == pytest.approx(errors, rel=0.1)


def test_drift_is_learned_and_beats_the_all_time_ranking(league):
    truth, data, ranking = league
    assert ranking.drift == pytest.approx(0.6, rel=0.25)
    assert error(ranking, truth) < 0.8 * error(pr.fit(data, drift="none"), truth)
    assert pr.fit(data, scale="elo", drift=100).drift == pytest.approx(100)


@pytest.mark.parametrize("schedule", drifting.SCHEDULES)
def test_where_nothing_drifts_the_scores_are_the_undated_ones(schedule):
    _, data = simulated(2, "constant", schedule)
    ranking, undated = pr.fit(data), pr.fit(replace(data, date=None))
    assert ranking.drift == 0 and undated.drift is None
    assert ranking.scores.equals(undated.scores)
    assert pr.fit(data, drift="none").table().equals(undated.table())


@pytest.mark.parametrize(("motion", "schedule"), [("jumps", "absences"), ("reverting", "random")])
def test_intervals_cover_todays_score(motion, schedule):
    covered = []
    for seed in range(10):
        truth, data = simulated(seed, motion, schedule, n=40, pace=0.4)
        ranking = pr.fit(data)
        covered += [np.abs(ranking.strengths - truth[-1] + truth[-1].mean()) < ranking.margins]
    assert 0.91 < np.mean(covered) < 0.99


def test_as_of_sees_nothing_later(league):
    _, data, _ = league
    earlier = data.select(data.date <= np.datetime64("2002-12-31"))
    for as_of in ("2002-12-31", "2002", 2002, "2002-12", pd.Timestamp("2002-12-31 18:00")):
        ranking = pr.fit(data, as_of=as_of)
        assert ranking.as_of == pd.Timestamp("2002-12-31")
        assert ranking.scores.equals(pr.fit(earlier, as_of="2002-12-31").scores)
    assert pr.fit(data, "mle", as_of=2002).scores.equals(pr.fit(earlier, "mle").scores)


def test_errors_grow_and_scores_fade_while_nobody_plays(league):
    _, data, now = league
    later = pr.fit(data, as_of="2009")
    assert (later.se > now.se).all() and later.scores.std() < 0.7 * now.scores.std()
    assert not later.table()["inactive"].any()


def test_the_order_of_rows_and_the_calendars_zero_change_nothing(league):
    _, data, ranking = league
    rows = np.random.default_rng(0).permutation(len(data.a))
    columns = (data.b, data.a, data.wins_b, data.wins_a)
    moved = pr.Comparisons.from_counts(*(c[rows] for c in columns), date=data.date[rows] - 40_000)
    assert pr.fit(moved).strengths == pytest.approx(ranking.strengths, abs=1e-6)


def test_a_history_follows_the_truth_and_ends_in_the_table(league):
    truth, _, ranking = league
    history = ranking.history()
    assert list(history) == ["item", "date", "score", "se"]
    last = history.groupby("item").last()
    assert last["score"].to_numpy() == pytest.approx(ranking.scores.to_numpy())
    assert last["se"].to_numpy() == pytest.approx(ranking.se.to_numpy())
    played = (history["date"] - drifting.FIRST_DAY).dt.days // drifting.DAYS_A_ROUND
    miss = history["score"] - truth[played, history["item"]] + truth[-1].mean()
    assert np.mean(np.abs(miss) < 1.96 * history["se"]) > 0.9 and miss.std() < 0.5


def test_a_plot_draws_each_history_and_takes_names_as_text():
    names = ["$x^$", "_Birch"]
    data = pr.Comparisons.from_counts(
        names[:1] * 2, names[1:] * 2, [40, 2], [2, 40], date=[2001, 2009]
    )
    ranking = pr.fit(data)
    ax = ranking.plot_history(names)
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names
    path = ranking.history().query("item == '_Birch'")["score"]
    assert ax.lines[1].get_ydata() == pytest.approx(path) and path.iloc[0] < 0 < path.iloc[-1]


def test_a_rare_visitor_with_many_old_games_is_provisional(league):
    _, data, _ = league
    is_kept = (data.a > 0) & (data.b > 0) | (data.date < np.datetime64("2002"))
    table = pr.fit(data.select(is_kept | (data.date == data.date.max()))).table()
    assert table.iloc[-1][["item", "provisional", "inactive"]].tolist() == [0, True, False]
    assert table["provisional"].sum() == 1


def test_those_who_have_left_are_neither_suggested_nor_weak_links():
    _, data = simulated(5, schedule="absences")
    ranking = pr.fit(data + pr.Comparisons.from_counts([0, 98], [99, 97], 1, 0, date=[2000, 2000]))
    gone = set(ranking.table().query("inactive")["item"])
    assert {97, 98, 99} < gone
    for pairs in (pr.suggest(ranking, 40), pr.suggest(ranking, top=30), pr.weak_links(ranking)):
        assert not gone & {*pairs["a"], *pairs["b"]}


def test_the_first_game_after_an_off_season_sets_nobody_aside():
    _, data = simulated(3, n=20, years=3)
    opener = pr.Comparisons.from_counts([0], [1], 1, 0, date=[data.date.max() + 400])
    assert not pr.fit(data + opener, drift=1).table()[["inactive", "provisional"]].any(axis=None)


def test_a_given_width_is_the_spread_at_any_one_time(league):
    ranking = pr.fit(league[1], prior=0.1, drift=0.05)
    assert ranking.estimate.paths.drift.variances == pytest.approx(0.01)
    assert ranking.scores.std() < 0.3 * league[2].scores.std()


def with_scores(truth, data, rng, home=0.4):
    """Margins by the proportional-odds model, with 1.2 goals to a unit of the gap."""
    played = (data.date - drifting.FIRST_DAY).astype(int) // drifting.DAYS_A_ROUND
    lead = np.round(1.2 * rng.logistic(truth[played, data.a] - truth[played, data.b] + home))
    results = (lead > 0, lead < 0, lead == 0)
    return pr.Comparisons.from_counts(
        data.a, data.b, *results, neutral=False, date=data.date, margin=lead
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"ties": "davidson"}, {"link": "probit"}, {"prior": 1.0}, {"by_margin": True}],
    ids=str,
)
@pytest.mark.parametrize("extra", [None, "weight", "clusters"])
def test_drift_goes_with_sides_ties_weights_and_clusters(league, options, extra):
    truth, data, _ = league
    rng = np.random.default_rng(0)
    data, labels = with_scores(truth, data, rng), rng.integers(1, 40, len(data.a))
    extras = {"weight": 1 + labels / 20, "clusters": (pd.Categorical(labels),)}
    data = replace(data, **{extra: extras[extra]} if extra else {})
    ranking = pickle.loads(pickle.dumps(pr.fit(data, **options)))
    scale = {"link": 1 / 1.7, "ties": 1.25}.get(next(iter(options), ""), 1)
    assert ranking.drift == pytest.approx(0.6 * scale, rel=0.3)
    assert np.corrcoef(ranking.strengths, truth[-1])[0, 1] > 0.75
    home = ranking.effects["home"]
    assert abs(home["estimate"] - 0.4 * scale) < 3 * home["se"]
    assert ranking.se.mean() == pytest.approx(0.5 * scale, rel=0.25)
    win, tie, loss = ranking.outcomes(data.a, data.b, home=True)
    assert win + tie + loss == pytest.approx(1) and tie.mean() == pytest.approx(
        data.ties.mean(), abs=0.02
    )
    assert np.isfinite(ranking.history()["se"]).all() and len(pr.suggest(ranking, 3)) == 3


def test_finishing_orders_drift_too():
    rng = np.random.default_rng(0)
    truth = drifting.paths("reverting", 12, 8, 0.7, rng)
    race, runner = np.indices(truth.shape).reshape(2, -1)
    places = np.argsort(np.argsort(-truth - rng.gumbel(size=truth.shape))).ravel()
    dates = drifting.FIRST_DAY + drifting.DAYS_A_ROUND * race
    data = pr.Orders.from_places(race, places, runner, date=dates)
    ranking = pr.fit(data)
    assert ranking.drift == pytest.approx(0.7, rel=0.25)
    assert error(ranking, truth) < 0.6 * error(pr.fit(data, drift="none"), truth)


def test_margins_give_the_proportional_odds_fit_and_sharpen_the_scores():
    truth, data = simulated(4, "constant", n=8, years=12)
    data = replace(with_scores(truth, data, np.random.default_rng(0), home=0), date=None)
    ranking = pr.fit(data, home=False, by_margin=True)
    lead = data.margin * (data.wins_a - data.wins_b)

    def cost(x):
        gap, goal = x[data.a] - x[data.b], x[-1]
        above, below = gap - goal * (lead - 0.5), gap - goal * (lead + 0.5)
        return -np.sum(log_expit(above) + log_expit(-below) + np.log(-np.expm1(-goal)))

    best = optimize.minimize(cost, np.ones(9), bounds=[(None, None)] * 8 + [(0.1, 9)]).x[:8]
    assert ranking.strengths == pytest.approx(best - best.mean(), abs=0.08)
    assert (ranking.se < pr.fit(data, home=False).se).all()
    # Only the order of the margins counts, so their unit cannot matter.
    squared = pr.fit(replace(data, margin=data.margin**2), home=False, by_margin=True)
    assert squared.scores.equals(ranking.scores)


@pytest.mark.parametrize("seed", range(40))
def test_any_small_dated_set_gets_a_finite_table_and_history(seed):
    rng = np.random.default_rng(seed)
    n, rows, span = rng.integers(2, 7), rng.integers(1, 30), rng.choice([1, 3, 400, 40_000])
    a, counts = rng.integers(n, size=rows), rng.choice([1, 3, 1000]) * rng.random(rows) // 1 + 1
    counts[1:] *= rng.random(rows - 1) < 0.9
    results = counts * (rng.integers(rng.integers(1, 4), size=rows) == np.arange(3)[:, None])
    data = pr.Comparisons.from_counts(
        *(a, (a + rng.integers(1, n, rows)) % n, *results),
        neutral=rng.random(rows) < 0.3,
        date=np.datetime64("1900-01-01") + rng.integers(span, size=rows),
        margin=rng.integers(1, 4, rows),
    )
    ranking = pr.fit(data, drift=[None, None, 0.5][seed % 3], by_margin=seed % 4 == 0)
    table = ranking.table().query("games > 0")
    assert np.isfinite(table[["score", "se"]]).all(axis=None) and ranking.notices
    assert np.isfinite(ranking.history()["score"]).all()
    assert 0 <= pr.predict(ranking, [(data.items[0], "new")])["win"][0] <= 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drift": -1}, 'give "learn", "none" or a number'),
        ({"drift": "learn", "method": "mle"}, "method mle cannot take a drift"),
        ({"as_of": "03/04/2002"}, "give a date with the year first"),
        ({"as_of": "1999"}, "no results up to 1999-12-31: the first is on 2000-01-01"),
        ({"by_margin": True}, "margins need both sides' scores"),
    ],
)
def test_bad_options_are_named(league, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.fit(league[1], **options)


def test_a_named_method_says_that_it_ignored_the_dates(league):
    ranking = pr.fit(league[1], "mle")
    assert "dates are ignored by method mle" in ranking.notices[0]
    with pytest.raises(pr.InputError, match="a history needs dates"):
        ranking.history()


def test_the_best_national_teams_are_todays():
    table = pr.fit(pr.read(data_file("football/international_results.csv"))).table()
    assert {"Spain", "Argentina", "France"} <= set(table["item"][:5])
    aside = table.set_index("item").loc[["Czechoslovakia", "Yugoslavia", "Basque Country"]]
    assert aside["inactive"].tolist() == [True, True, False] and aside["rank"].min() > 200
