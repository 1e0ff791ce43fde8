"""The program `tuttugo-sim`."""

from .base.leaving import run_and_leave
from .cli import main


def program() -> None:
    """Runs the command of this process, and ends the process."""
    run_and_leave(main)


if __name__ == "__main__":
    program()
