"""Walking forward through dated results, beside Elo and kickscore."""
