"""Times pairrank and its peers, to raw CSV: `make bench`. The solver chapter reads the results."""
