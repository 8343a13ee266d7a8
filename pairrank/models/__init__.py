"""Likelihoods. Each gives its derivatives edge by edge, so that one Laplacian solver serves all."""
