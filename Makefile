# `make demo` and `make test` need only Python 3.11 or later: each sets up .venv first.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint format clean bytecode

demo: $(VENV)/.installed bytecode
	$(BIN)/topaz mcp verify
	$(BIN)/topaz run examples/sales_report.tpz < examples/data/sales.csv

test: $(VENV)/.installed-dev bytecode
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict topaz fuzz
	$(BIN)/topaz fmt --check .

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/topaz fmt .

clean:
	rm -rf $(VENV) dist .mypy_cache .ruff_cache .pytest_cache .hypothesis

# pip compiles a wheel but not an editable install. Where PYTHONDONTWRITEBYTECODE is set, every start would.
bytecode: | $(BIN)/pip
	@$(BIN)/python -m compileall -q topaz

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,lsp,embeddings]'
	@touch $@ $(VENV)/.installed
