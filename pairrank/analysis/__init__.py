"""What to do with a ranking: choose the next games, forecast a league, find the weak links."""
