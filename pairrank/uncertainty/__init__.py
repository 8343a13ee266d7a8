"""How far a fit may be from the truth: covariances, intervals for ranks, and who is set aside."""
