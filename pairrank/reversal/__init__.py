"""Preferences that BTL cannot express: `reversal.fit(data).probabilities()`.

Only the paper's two networks need torch, and it is imported when one of them is fitted.
"""

from pairrank.reversal.fitting import METHODS, fit
from pairrank.reversal.model import Model

__all__ = ["METHODS", "Model", "fit"]
