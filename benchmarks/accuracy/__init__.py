"""How well each method predicts real games and recovers known scores: `make accuracy`."""
