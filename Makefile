# Each target installs what it needs into .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: book test preview lab report bench accuracy forward lint test-built pins clean help
.NOTPARALLEL:

book: .venv/has-book ## Build _build/html/index.html. SEED=7 uses other random numbers
	BOOK_SEED=$(SEED) $(BIN)/jupyter-book build . -W --keep-going

test: .venv/has-test ## Run the tests
	$(BIN)/pytest

preview: .venv/has-book ## Run and render one chapter: CHAPTER=season
	$(BIN)/python -m bookkit.preview $(CHAPTER) $(SEED)

lab: .venv/has-book ## Open the chapters in JupyterLab
	$(BIN)/jupytext --quiet --set-kernel python3 --sync chapters/*.py
	$(BIN)/jupyter-lab chapters

# Through the environment, a file name can hold any character.
unexport DATA
report: export REPORT_DATA := $(value DATA)
report: .venv/has-book ## Write _build/report.html about your own file: DATA=file.csv
	$(if $(value DATA),,$(error Name your file, as in: make report DATA=matches.csv))
	$(BIN)/python -m bookkit.report "$$REPORT_DATA" $(OPTIONS)

bench: .venv-bench/has-bench ## Time pairrank and its peers, to CSV under benchmarks/
	.venv-bench/bin/python -m benchmarks $(OPTIONS)

accuracy: .venv/has-book ## Score the methods on real games and known truths, to CSV
	$(BIN)/python -m benchmarks.accuracy $(OPTIONS)

forward: .venv-bench/has-bench ## Walk forward through four sports, beside Elo and kickscore, to CSV
	.venv-bench/bin/python -m benchmarks.forward $(OPTIONS)

lint: .venv/has-dev ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-built: .venv/has-dev ## After `make book`: test the pages in Chromium, the build and the wheel
	$(BIN)/pytest tests/built

pins: ## Rewrite constraints.txt with the newest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear _build/pins
	_build/pins/bin/pip install --quiet --no-compile --editable ".[dev]"
	_build/pins/bin/pip freeze --exclude-editable > _build/pins/frozen.txt
	sed 's/+cpu$$//' _build/pins/frozen.txt > constraints.txt

clean: ## Remove the built book and its runs
	rm -rf _build

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-11s %s\n", $$1, $$2}' Makefile

$(BIN)/pip .venv-bench/bin/pip:
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing pairrank[$*] into .venv. The first time takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@ $(if $(filter dev,$*),.venv/has-book .venv/has-test)

# The peers have an environment of their own, because arena-rank fixes another NumPy.
.venv-bench/has-bench: pyproject.toml | .venv-bench/bin/pip
	.venv-bench/bin/pip install --quiet --editable ".[bench]"
	@touch $@
