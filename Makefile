PYTHON ?= python3
BIN := .venv/bin
FRONTEND_SOURCES := $(shell find frontend -type f -not -path '*/node_modules/*' \
	-not -name openapi.json -not -name schema.d.ts)

.PHONY: run test test-browser test-python test-services test-postgresql check setup frontend wheel lock dev

run: setup
	$(BIN)/weldweb serve --demo $(ARGS)

# Side by side, since each part spends much of its time waiting. More threads would only spin.
test: export OPENBLAS_NUM_THREADS := 1
test: setup
	$(MAKE) --jobs=3 --keep-going --output-sync \
		test-browser test-python test-services test-postgresql

test-browser:
	npm --prefix frontend test
	$(BIN)/pytest tests/browser

test-python:
	$(BIN)/pytest --ignore tests/browser --ignore tests/services

test-services:
	$(BIN)/pytest tests/services

test-postgresql:
	$(BIN)/pytest --ds tests.settings_postgresql -k "not onnx and not ultralytics" \
		tests/annotations tests/weldweb/api tests/weldweb/jobs tests/weldweb/test_races.py

# The type checkers load the settings, which would otherwise make a real installation.
check: export WELDWEB_HOME := $(CURDIR)/build/home
check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run
	npm --prefix frontend run types
	npm --prefix frontend run typecheck
	npm --prefix frontend run lint

setup: .venv/installed frontend

frontend: weldweb/frontend/index.html

wheel: .venv/installed
	$(BIN)/python -m build --wheel

lock: .venv/installed
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

dev: setup
	$(BIN)/watchfiles --filter python "$(BIN)/weldweb serve --demo" annotations pipeline weldweb & \
	trap 'kill $$!' EXIT; npm --prefix frontend run dev

.venv/installed: requirements.txt pyproject.toml pipeline/preprocess/nlm_avx2.c
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e .
	touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	npm --prefix frontend ci --no-audit --no-fund

weldweb/frontend/index.html: frontend/node_modules/.package-lock.json $(FRONTEND_SOURCES)
	npm --prefix frontend run build
