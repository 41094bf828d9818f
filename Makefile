PYTHON ?= python3
BIN := .venv/bin
PORT ?= 5006

.PHONY: run test bench browser lock

run: .venv/installed
	$(BIN)/minnorm serve --port $(PORT)

test: .venv/dev-installed browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile

bench: .venv/dev-installed browser
	$(BIN)/python -m tests.benchmarks $(ONLY)

# The system's Chromium if there is one or apt can install it, and otherwise Playwright's.
browser: .venv/dev-installed
	@command -v chromium >/dev/null \
		|| { test "$$(id -u)" = 0 && apt-get update -qq && apt-get install -y -qq chromium && command -v chromium; } \
		|| $(BIN)/playwright install --with-deps chromium

lock: .venv/dev-installed
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/pip install -q -c requirements.lock -e .
	touch $@

.venv/dev-installed: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/pip install -q -c requirements.lock -e ".[dev]"
	touch $@ .venv/installed
