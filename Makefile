# Every target creates what it lacks: the environment in .venv, and the voice model in .cache.
PYTHON ?= python3
export NARRATOR_MODELS ?= $(CURDIR)/.cache/models
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test test-slow lint benchmark

demo: .venv/has-narrator
	$(BIN)/narrator demo

test: .venv/has-test
	$(BIN)/pytest -q -m "not slow and not heavy"

test-slow: .venv/has-dev
	$(BIN)/pytest -q -m "slow and not heavy" --durations=10

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/has-dev
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "narrator needs Python 3.11 or later; try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-narrator: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing narrator into .venv..."
	$(INSTALL) --editable .
	@touch $@

.venv/has-test .venv/has-dev: .venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing narrator and its $* tools into .venv..."
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/has-narrator
