"""`python -m pairrank` is the `pairrank` command."""

from pairrank.cli import main

raise SystemExit(main())
