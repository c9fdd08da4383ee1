PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint

run: .venv/installed
	exec $(BIN)/ragq serve $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-test node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-test: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --editable '.[test]'
	touch $@ .venv/installed

# Only the console's checks use Node. Running ragq and `make test` do without it.
node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
