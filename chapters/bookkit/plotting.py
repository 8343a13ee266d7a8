"""One figure style, and one look for each method."""

from typing import NamedTuple

import matplotlib as mpl

from pairrank.experiments import metrics


class Look(NamedTuple):
    label: str
    color: str
    marker: str
    linestyle: str = "-"


# No sixteen colours are distinct to every eye, so each method also has its own marker.
METHODS = {
    "auto": Look("The default", "#332288", "*"),
    "smoothed": Look("Smoothed MLE", "#0072B2", "o"),
    "mle": Look("MLE", "#009E73", "s"),
    "firth": Look("Firth", "#56B4E9", "D"),
    "wls": Look("WLS", "#D55E00", "^"),
    "ls": Look("Least squares", "#E69F00", "v"),
    "rank_centrality": Look("Rank Centrality", "#CC79A7", "P"),
    "corrected_wls": Look("Corrected WLS", "#882255", ">", "-."),
    "prior": Look("Gaussian prior", "#999933", "h", "-."),
    "points": Look("Points", "#777777", "X"),
    "points_per_game": Look("Points per game", "#661100", "d", "-."),
    "coupled": Look("Coupled network", "#994F00", "<"),
    "deep": Look("Deep network", "#DDAA33", "p"),
    "blade_chest": Look("Blade-chest", "#44AA99", "H", "-."),
    "learner": Look("Our learner", "#4B0082", "8"),
    "theory": Look("Theory", "#000000", "", "--"),
    "truth": Look("Truth", "#000000", "", ":"),
}

# For whatever is not a method: Paul Tol's high-contrast and muted schemes.
COLOURS = ["#004488", "#BB5566", "#DDAA33", "#117733", "#88CCEE", "#AA4499", "#555555"]

mpl.rcParams.update(
    {
        "figure.figsize": (6.4, 3.9),
        "figure.constrained_layout.use": True,
        "figure.facecolor": "white",  # a white card reads the same in both themes
        "font.size": 11.5,
        "axes.titlesize": 12,
        "axes.titlelocation": "left",
        "axes.prop_cycle": mpl.cycler(color=COLOURS),
        "axes.edgecolor": "#555555",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.min_exponent": 4,  # 0.1 and 100 on a log axis, and not powers of ten
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": "#E8E8E8",
        "lines.linewidth": 1.8,
        "lines.markersize": 5.5,
        "legend.frameon": False,
        "legend.fontsize": 10.5,
        "image.cmap": "viridis",
    }
)


def style(method, **overrides):
    """Keywords for `ax.plot` or `ax.errorbar`: a method's label, colour, marker and dashes."""
    return METHODS[method]._asdict() | overrides


def band(ax, x, middle, lower, upper, method=None, **overrides):
    """Draw a line inside a shaded interval, in a method's look if one is named."""
    (line,) = ax.plot(x, middle, **(style(method, **overrides) if method else overrides))
    ax.fill_between(x, lower, upper, color=line.get_color(), alpha=0.18, linewidth=0)
    return line


def curve(ax, trials, x, y, by="method"):
    """Draw the mean of column `y` against `x` with its 95% interval, a line for each `by`.

    `trials` has a row per trial. Values of `by` that name a method take its look.
    """
    for name, rows in trials.groupby(by, sort=False) if by else [(None, trials)]:
        summary = {at: metrics.mean(values) for at, values in rows.groupby(x)[y]}
        look = style(name) if name in METHODS else {"label": name, "marker": "o"}
        band(ax, list(summary), *zip(*summary.values(), strict=True), **look)
    if by:
        ax.legend()
