"""What the book's chapters share. Importing it sets the figure style.

This is not part of the library: an editable install sees it, and a wheel does not hold it.
"""

from . import datasets
from .outputs import figure, glue, table, verdict
from .plotting import COLOURS, METHODS, band, curve, style

__all__ = [
    "COLOURS",
    "METHODS",
    "band",
    "curve",
    "datasets",
    "figure",
    "glue",
    "style",
    "table",
    "verdict",
]
