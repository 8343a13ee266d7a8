"""The simulation harness gives the same rows on a Dask cluster as in one process."""

import os

import joblib

import pairrank as pr
from pairrank.experiments import gallery, metrics, simulate

TRIALS = 200


def trial(rng):
    truth = simulate.scores(100, 20, rng)
    data = simulate.comparisons(gallery.erdos_renyi(100, 10, rng), truth, 10, rng)
    return {"error": metrics.squared_error(pr.fit(data).scores, truth), "process": os.getpid()}


def check():
    """A row with the largest difference between the two runs, which should be exactly zero."""
    from dask.distributed import Client

    alone = simulate.repeat(trial, TRIALS, seed=0)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(n_workers=2, **options), joblib.parallel_config(backend="dask"):
        shared = simulate.repeat(trial, TRIALS, seed=0)
    difference = (alone.error - shared.error).abs().max(skipna=False)
    workers = len(set(shared.process) - set(alone.process))
    task = f"{TRIALS} trials on {workers} workers"
    status = "ok" if difference == 0 and workers == 2 else "failed"
    return {"suite": "dask", "task": task, "error": difference, "status": status}
