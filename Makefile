PYTHON ?= python3
BIN := .venv/bin
PORT ?= 5006
export PATH := $(PATH):/usr/sbin

# $(call need,program,Debian package): install it if it is missing and this is root.
need = command -v $(1) >/dev/null || { test "$$(id -u)" = 0 && apt-get update -qq && apt-get install -y -qq $(2) >/dev/null; }

is_recent = $(1) -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null

.PHONY: run test test-all test-image bench browser reference font lock venv

run: .venv/installed
	$(BIN)/minnorm serve --port $(PORT)

test: .venv/dev-installed browser
	@$(call need,nginx,nginx) || { echo "The proxy test needs nginx. Install it, and run this again."; exit 1; }
	@command -v firefox >/dev/null || $(call need,firefox-esr,firefox-esr) || { echo "The tests need Firefox. Install it, and run this again."; exit 1; }
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint Dockerfile
	$(BIN)/python -m compileall -q app minnorm_core tests
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not thorough"

test-all: test
	$(BIN)/pytest -q -n 2 --dist worksteal -m thorough

# Builds the Dockerfile without a Docker engine, and opens the dashboard from it. Needs root.
test-image: .venv/dev-installed browser
	@$(call need,buildah,buildah) && $(call need,debootstrap,debootstrap)
	$(BIN)/pytest -q tests/hosting/built_image.py

bench: .venv/dev-installed browser
	$(BIN)/python -m tests.benchmarks $(ONLY)

browser: .venv/dev-installed
	@$(call need,chromium-headless-shell,chromium-headless-shell) || command -v chromium >/dev/null || $(BIN)/playwright install --with-deps chromium

reference: .venv/dev-installed
	$(BIN)/python -m tests.reference_page

# The mathematics font, cut to the range that the page's template names.
font: .venv/dev-installed
	$(BIN)/pyftsubset app/static/fonts/stix-two-math.woff2 --flavor=woff2 --no-hinting --layout-features=ssty,kern \
		--unicodes="$$(sed -n 's/.*unicode-range: \(.*\);/\1/p' app/templates/index.html)" \
		--output-file=app/static/fonts/stix-two-math-common.woff2

lock: .venv/dev-installed
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.15 \
		--no-header --no-annotate -o requirements.lock

# A .venv that an older Python made is replaced, and only once a newer one is at hand.
venv:
	@$(call is_recent,$(BIN)/python) || { $(call is_recent,$(PYTHON)) || { \
		echo "minnorm needs Python 3.15 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1)."; \
		echo "Install it, or name it: make run PYTHON=python3.15"; exit 1; }; \
		$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }; }

.venv/pyvenv.cfg: venv ;

.venv/installed: pyproject.toml requirements.lock .venv/pyvenv.cfg
	$(BIN)/pip install -q -c requirements.lock -e .
	touch $@

.venv/dev-installed: pyproject.toml requirements.lock .venv/pyvenv.cfg
	$(BIN)/pip install -q -c requirements.lock -e ".[dev]"
	touch $@ .venv/installed
