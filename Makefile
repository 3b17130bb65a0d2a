PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo serve test lint browser proxy

demo: .venv/installed
	$(BIN)/woodcore demo

serve: .venv/installed
	$(BIN)/woodcore serve

test: .venv/installed browser proxy
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests drive a Chromium on PATH: Debian's where we may install it, otherwise Playwright's own.
browser: .venv/installed
	@command -v chromium >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -q && apt-get install -qy chromium; } \
	|| $(BIN)/playwright install chromium

# Without nginx, the test of the manual's HTTPS recipe is skipped.
proxy:
	@command -v nginx >/dev/null || [ "$$(id -u)" != 0 ] \
	|| { apt-get update -q && apt-get install -qy nginx-light openssl; }

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(BIN)/pip install -e ".[dev]"
	touch $@
