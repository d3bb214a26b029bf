# Each recipe is a Python command, so it can be typed as it stands where there is no make.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
PY := .venv/Scripts/python.exe
else
PYTHON ?= python3
PY := .venv/bin/python
endif
INSTALLED := .venv/installed
LOWEST := $(PY:.venv/%=_build/lowest/%)
MARKING := .venv/installed-marking
PORT := 8000
TIMEOUT := 30

.PHONY: help study book serve lab refresh handouts student pdf slides editions \
	homework mark formgrader test test-site test-editions test-lowest lint bench mutate lock clean

help: ## List these targets
	@$(PYTHON) -c "import re; [print(f'make {name:14}{text}') for name, text in re.findall(r'(?m)^([\w-]+):.*## (.*)', open('Makefile').read())]"

study: $(INSTALLED) ## Open your own copies of the chapters, kept in study/, in JupyterLab
	$(PY) -m publishing study

book: $(INSTALLED) ## Run every chapter and build the site in _build/html
	$(PY) -m publishing book

serve: $(INSTALLED) ## Preview the site on localhost, rebuilding on save
	$(PY) -m publishing serve --port $(PORT)

lab: $(INSTALLED) ## Open the chapters' sources in JupyterLab, to edit the book
	$(PY) -m jupyterlab book

refresh: $(INSTALLED) ## Re-run the notebooks (or NOTEBOOKS=...) and store their outputs
	$(PY) -m publishing refresh $(NOTEBOOKS)

handouts: $(INSTALLED) ## Build plain notebooks, with solutions, in _build/handouts
	$(PY) -m publishing handouts

student: $(INSTALLED) ## Build the site and handouts without solutions in _build/student
	$(PY) -m publishing student

pdf: $(INSTALLED) ## Typeset the book in _build/pdf (needs TeX)
	$(PY) -m publishing pdf

slides: $(INSTALLED) ## Build a deck for each chapter in _build/slides
	$(PY) -m publishing slides

editions: $(INSTALLED) ## Build all of these, and link the PDF and slides from both sites
	$(PY) -m publishing editions

homework: $(INSTALLED) ## Set a sheet: NAME=week1, and CHAPTERS="1 2 3" or EXERCISES="ex-a ex-b"
	$(PY) -m publishing homework "$(NAME)" --chapters $(CHAPTERS) --exercises $(EXERCISES)

mark: $(MARKING) ## Mark NAME=week1 in FROM=folder. This runs the students' code
	$(PY) -m publishing mark "$(NAME)" "$(FROM)" --timeout $(TIMEOUT)

formgrader: $(MARKING) ## Mark the proofs and data exercises in FROM=folder by hand
	$(PY) -m publishing formgrader "$(FROM)"

test: $(INSTALLED) ## Run the tests and doctests, and check every notebook's stored outputs
	$(PY) -m pytest -n auto --dist loadfile

test-site: $(INSTALLED) ## Test the site of `make book` in Chromium
	$(PY) -m pytest tests/site

test-editions: $(MARKING) ## Test what `make editions` built (needs Chromium and Poppler)
	$(PY) -m pytest -n auto --dist loadfile tests/publishing/built

test-lowest: handouts ## Run the library's tests and a handout on the oldest packages that it allows
	$(PY) -m pip install --quiet uv
	$(PY) -m uv venv --quiet --clear --python $(PY) _build/lowest
	$(PY) -m uv pip compile --quiet pyproject.toml --python $(LOWEST) --resolution lowest-direct --only-binary :all: --upgrade -o _build/lowest.txt
	$(PY) -m uv pip install --quiet --python $(LOWEST) -r _build/lowest.txt -e . beautifulsoup4 hatchling hypothesis nbclient nbval pytest scikit-learn statsmodels
	$(LOWEST) -m pytest --confcutdir tests -W ignore::DeprecationWarning lectures_lib tests/library
	$(LOWEST) -c "from nbclient.cli import main; main()" $(firstword $(sort $(wildcard _build/handouts/*.ipynb)))

lint: $(INSTALLED) ## Check style, formatting and types
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	$(PY) -m mypy

bench: $(INSTALLED) ## Time the library against its peers
	$(PY) -m benchmarks

mutate: $(INSTALLED) ## Check that the tests catch a 1% error in each statistic
	$(PY) -m tests.mutation

lock: $(INSTALLED) ## Pin the dependencies of pyproject.toml in requirements.txt
	$(PY) -m pip install --quiet uv
	$(PY) -m uv pip compile --quiet pyproject.toml --extra book --extra lab --extra test --universal --python-version 3.11 --fork-strategy fewest --no-annotate --custom-compile-command "make lock" -o requirements.txt

clean: ## Delete _build
	$(PYTHON) -c "import shutil; shutil.rmtree('_build', ignore_errors=True)"

$(PY):
	@$(PYTHON) -c "import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit('The book needs Python 3.11 to 3.13, but $(PYTHON) is %d.%d. Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12' % sys.version_info[:2])"
	$(PYTHON) -m venv .venv

$(INSTALLED): requirements.txt | $(PY)
	$(PY) -m pip install --disable-pip-version-check -r requirements.txt -e .
	@$(PY) -c "open('$@', 'w').write('requirements.txt')"

$(MARKING): $(INSTALLED)
	$(PY) -m pip install --disable-pip-version-check -r requirements.txt -e ".[marking]"
	@$(PY) -c "open('$@', 'w').write('nbgrader')"
