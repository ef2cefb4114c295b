PYTHON ?= python3
BIN := .venv/bin
FOLDERS := text formats knowledge evaluation labelling store queries models transforms pipeline web commands
QUICK := tests/text tests/formats tests/knowledge tests/evaluation tests/test_layout.py

.PHONY: demo quick test lint gpu-check

demo: .venv/installed
	$(BIN)/nerbeam run examples/articles --output out/demo --reprocess
	$(BIN)/nerbeam show out/demo "hoa ky"
	$(BIN)/nerbeam show out/demo "gom sao mai"
	$(BIN)/nerbeam show out/demo "nguyen thi man"

quick: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(QUICK)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

gpu-check: .venv/installed-dev
	@$(BIN)/python -m benchmarks.gpu_check $(FLAGS)

# mypy cannot follow setup.py's package_dir, so it sees the checkout through links.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@links=$$(mktemp -d) && mkdir "$$links/nerbeam" && \
	  ln -s $(foreach each,api/__init__.py $(FOLDERS),"$(CURDIR)/$(each)") "$$links/nerbeam" && \
	  MYPYPATH="$$links" $(BIN)/mypy -p nerbeam; \
	  status=$$?; rm -r "$$links"; exit $$status

$(BIN)/python:
	$(PYTHON) -m venv .venv

# torch comes first and alone, so that a build that is already at hand is the one used.
.venv/installed: setup.py constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt torch
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
