PYTHON ?= python3
EXPERIMENT ?=
BIN := .venv/bin

.PHONY: sweep test install notebook bench

# uv if present, otherwise pip. $(1) lists the extras.
define install
	@test -x $(BIN)/python || if command -v uv >/dev/null; then uv venv --python $(PYTHON) .venv; else $(PYTHON) -m venv .venv; fi
	@echo "Installing into .venv"
	@if command -v uv >/dev/null; then pip="uv pip install --python $(BIN)/python"; \
	else $(BIN)/python -m pip --version >/dev/null 2>&1 || $(BIN)/python -m ensurepip; pip="$(BIN)/python -m pip install"; fi; \
	$$pip --quiet --constraint constraints.txt --editable ".$(1)"
endef

# Two at a time, as compiling and drawing use one core. Each prints when it is done, and 255 stops the rest.
sweep: .venv/.product
ifeq ($(EXPERIMENT),)
	@echo "Running experiments/, two at a time."
	@printf '%s\0' experiments/*.toml | xargs -0 -n 1 -P 2 sh -c \
	'said=$$($(BIN)/tuttugo-sim sweep "$$0" --brief 2>&1); failed=$$?; printf "\n%s\n" "$$said"; [ $$failed = 0 ] || exit 255'
else
	@$(BIN)/tuttugo-sim sweep "$(EXPERIMENT)"
endif
	@$(BIN)/tuttugo-sim report results

test: .venv/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(if $(SLOW),,-m "not slow")

install: .venv/.everything

notebook: .venv/.everything
	$(BIN)/jupyter lab notebooks

# YARDSTICK is the path of yardstick.c, or of a program built from it.
bench: .venv/.everything
	$(BIN)/python benchmarks/bench.py $(if $(YARDSTICK),--yardstick "$(YARDSTICK)")

.venv/.product: pyproject.toml constraints.txt
	$(call install,)
	@touch $@

.venv/.everything: pyproject.toml constraints.txt
	$(call install,[notebook$(COMMA)cluster$(COMMA)bench$(COMMA)dev])
	@touch .venv/.product $@

COMMA := ,
