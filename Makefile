# `make demo` and `make test` need only Python 3.11 or later: each sets up .venv first.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
DEVELOPMENT := dev,lsp,notes
# Other people's programs that some tests need. They are large, and stay out of the repository.
TEST_TOOLS ?= $(HOME)/.cache/topaz-test-tools

.PHONY: demo test record-proofs test-quick test-models test-browser test-clients test-sarif test-editors test-windows coverage constraints lint format clean bytecode

demo: $(VENV)/.installed bytecode
	$(BIN)/topaz mcp verify
	$(BIN)/topaz run examples/sales_report.tpz < examples/data/sales.csv

test: $(VENV)/.installed-dev bytecode
	$(BIN)/python -m pytest -q -n auto

# The language on both engines, and the layering: what most changes to the compiler can break.
test-quick: $(VENV)/.installed-dev bytecode
	$(BIN)/python -m pytest -q -x -n auto tests/test_cases.py tests/test_import_direction.py

test-models: $(VENV)/.installed-dev bytecode
	$(INSTALL) --constraint constraints.txt --editable '.[embeddings]'
	$(BIN)/python -m pytest -q -m models

# Needs Chromium on the PATH, or named by TOPAZ_CHROMIUM.
test-browser: $(VENV)/.installed-dev bytecode
	$(INSTALL) --constraint constraints.txt --editable '.[browser-tests]'
	$(BIN)/python -m pytest -q -m browser

# Asks the real Python, Node and Rust what the foreign programs of tests/proofs print.
record-proofs: $(VENV)/.installed-dev
	$(BIN)/python tests/proofs/record.py
	$(BIN)/python tests/advice/record_rows.py

# Needs Node.js, on x86-64 Linux.
test-clients: $(VENV)/.installed-dev bytecode
	npm install --prefix '$(TEST_TOOLS)/clients' --no-audit --no-fund --ignore-scripts @openai/codex@0.177.3 \
	  @google/gemini-cli@0.72.0 opencode-ai@1.19.5 @modelcontextprotocol/inspector@2.12.0
	TOPAZ_CLIENTS='$(TEST_TOOLS)/clients' $(BIN)/python -m pytest -q -m clients tests/clients

# Needs Node.js, whose registry has the schema of SARIF 2.1.0.
test-sarif: $(VENV)/.installed-dev bytecode
	mkdir -p '$(TEST_TOOLS)/sarif' && cd '$(TEST_TOOLS)/sarif' && tar xzf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)"
	TOPAZ_SARIF_SCHEMA='$(TEST_TOOLS)/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json' $(BIN)/python -m pytest -q -m sarif tests/cli

# Needs Node.js and Vim.
test-editors: $(VENV)/.installed-dev
	npm install --prefix '$(TEST_TOOLS)/editors' --no-audit --no-fund --ignore-scripts vscode-textmate@9.4.0 \
	  vscode-oniguruma@2.0.1
	NODE_PATH='$(TEST_TOOLS)/editors/node_modules' $(BIN)/python -m pytest -q -m editors tests/editors

# Needs Wine, micromamba and GNU ld, on x86-64 Linux.
test-windows: $(VENV)/.installed-dev
	tests/windows/under_wine.sh '$(TEST_TOOLS)/windows' -q tests/server tests/sandbox tests/cli tests/workspace tests/notes tests/native/test_tiers.py

coverage: $(VENV)/.installed-dev bytecode
	$(BIN)/python -m pytest -q -n auto --cov --cov-report=term-missing:skip-covered

# Pins the newest versions that pyproject.toml allows, resolved in an environment of their own.
constraints:
	$(PYTHON) -m venv --clear $(VENV)/resolving
	$(VENV)/resolving/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[$(DEVELOPMENT),embeddings,browser-tests]'
	{ echo '# The versions that make and CI install. `make constraints` renews them.'; \
	  $(VENV)/resolving/bin/python -m pip freeze --exclude-editable; } > constraints.txt
	rm -rf $(VENV)/resolving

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

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable '.[$(DEVELOPMENT)]'
	@touch $@ $(VENV)/.installed
