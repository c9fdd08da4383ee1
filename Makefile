PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint

run: .venv/installed
	exec $(BIN)/ragq serve $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-test: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --editable '.[test]'
	touch $@ .venv/installed
