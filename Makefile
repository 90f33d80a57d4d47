PYTHON ?= python3
BIN := .venv/bin
TYPING := .cache/typing/yasashii

.PHONY: setup test check

setup: .venv/installed
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

test: setup
	$(BIN)/pytest

# mypy cannot follow package-dir, so it reads a tree of links in the installed shape.
check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p $(TYPING) && find $(TYPING) -maxdepth 1 -type l -delete
	@for part in yasashii/* crawler align build models; do ln -sfn ../../../$$part $(TYPING)/; done
	cd $(TYPING)/.. && ../../$(BIN)/mypy --config-file ../../pyproject.toml --package yasashii
