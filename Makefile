# ONNX Runtime and orjson have no build for Python 3.15 yet.
PYTHON ?= $(or $(shell command -v python$(shell cat .python-version)),python3)
BIN := .venv/bin
LOWEST := build/lowest

.PHONY: demo test test-lowest lint training-setup test-recipes

.venv/ready: .python-version pyproject.toml requirements.txt
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

demo: .venv/ready
	$(BIN)/triglyph detect docs/example.jpg --overlays build/demo --masks build/demo/masks -o build/demo/lines.jsonl
	@echo "The overlay, the mask and the lines are in build/demo."

test: .venv/ready
	$(BIN)/pytest -q

$(LOWEST)/ready: pyproject.toml tests/lowest_versions.py
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/python tests/lowest_versions.py > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/pip install --quiet --requirement $(LOWEST)/requirements.txt
	$(LOWEST)/bin/pip install --quiet --no-deps --editable .
	touch $@

# The tests, with every dependency at its lower bound.
test-lowest: $(LOWEST)/ready
	$(LOWEST)/bin/pytest -q $(TESTS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

training-setup: .venv/ready
	$(BIN)/pip install --quiet --requirement training/requirements.txt --requirement training/reader/requirements.txt

# The recipes at a tiny scale. They need Debian's unicode-data and the fonts in training/fonts.txt.
test-recipes: training-setup
	$(BIN)/pytest -q tests/recipes
