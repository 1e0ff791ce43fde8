"""A progress bar for a terminal, and one for a notebook. Each leaves nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Move = Callable[[float, str], None]  # moves a bar to a share, with the time left in words


@contextmanager
def terminal_bar(label: str) -> Iterator[Move]:
    """A bar on standard error, drawn by rich."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1, left="")
        yield lambda share, left: bar.update(task, completed=share, left=left)


@contextmanager
def notebook_bar(label: str) -> Iterator[Move]:
    """A bar made of Jupyter widgets."""
    from IPython.display import display
    from ipywidgets import FloatProgress, HBox, Label

    bar, time_left = FloatProgress(max=1), Label()
    row = HBox([Label(label), bar, time_left])
    output = display(row, display_id=True)

    def move(share: float, left: str) -> None:
        bar.value = share
        time_left.value = left

    yield move
    # A closed widget's output would be saved with the notebook, and show as an error when that is opened again.
    output.update({}, raw=True)
    for widget in (row, *row.children):
        widget.close()
