# PYTHON=python3.13 picks the Python of .venv. Without it, a .venv that works is kept, and a new one gets python3.
# UNPINNED=1 allows other versions than those of constraints.txt.
INSTALL := $(if $(PYTHON),"$(PYTHON)" -u install.py --this-python,python3 -u install.py) $(if $(UNPINNED),--unpinned)
BIN := .venv/bin

.PHONY: sweep test install notebook workbench bench

# Two at a time, as compiling and drawing use one core. Each prints when it is done, and 255 stops the rest.
sweep:
	@$(INSTALL)
ifeq ($(EXPERIMENT),)
	@echo "Running experiments/, two at a time."
	@printf '%s\0' experiments/*.toml | xargs -0 -n 1 -P 2 sh -c \
	'said=$$($(BIN)/tuttugo-sim sweep "$$0" --brief 2>&1); failed=$$?; printf "\n%s\n" "$$said"; [ $$failed = 0 ] || exit 255'
else
	@$(BIN)/tuttugo-sim sweep "$(EXPERIMENT)"
endif
	@$(BIN)/tuttugo-sim report results

test: install
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/python -m pytest --numprocesses 2 --dist loadgroup $(if $(SLOW),,-m "not slow")

install:
	@$(INSTALL) notebook cluster dev

workbench:
	@$(INSTALL)
	@$(BIN)/tuttugo-sim serve

notebook: install
	$(BIN)/python -m jupyterlab notebooks

# YARDSTICK is the path of yardstick.c, or of a program built from it. AGAINST is a commit to compare with.
bench:
	@$(INSTALL) cluster bench
	$(BIN)/python benchmarks/bench.py $(if $(YARDSTICK),--yardstick "$(YARDSTICK)") $(if $(AGAINST),--against "$(AGAINST)")
