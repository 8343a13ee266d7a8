"""Run the benchmark, and write results.csv and environment.csv. It takes about 15 minutes."""

import os

# One thread for everyone. The libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from .runner import main

if __name__ == "__main__":
    main()
