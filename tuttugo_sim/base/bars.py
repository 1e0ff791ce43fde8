"""A progress bar for a terminal, and one for a notebook. Each leaves nothing behind."""

import time

_REDRAW_SECONDS = 0.1


class TerminalBar:
    """A bar on standard error, drawn by rich."""

    def __init__(self, label: str) -> None:
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.fields[left]}"),
        )
        self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._task = self._bar.add_task(label, total=1, left="")
        self._bar.start()

    def show(self, share: float, left: str) -> None:
        """Moves the bar. `left` is the time left, in words."""
        self._bar.update(self._task, completed=share, left=left)

    def close(self) -> None:
        """Removes the bar."""
        self._bar.stop()


class NotebookBar:
    """A bar made of Jupyter widgets."""

    def __init__(self, label: str) -> None:
        from IPython.display import display
        from ipywidgets import FloatProgress, HBox, Label

        self._bar = FloatProgress(max=1)
        self._left = Label()
        self._row = HBox([Label(label), self._bar, self._left])
        self._output = display(self._row, display_id=True)
        self._next_redraw = 0.0

    def show(self, share: float, left: str) -> None:
        """Moves the bar, but not too often: Jupyter drops the output of a kernel that sends too many messages."""
        now = time.monotonic()
        if now >= self._next_redraw:
            self._next_redraw = now + _REDRAW_SECONDS
            self._bar.value = share
            self._left.value = left

    def close(self) -> None:
        """Removes the bar."""
        # A closed widget's output would be saved with the notebook, and show as an error when that is opened again.
        self._output.update({}, raw=True)
        for widget in (self._row, *self._row.children):
            widget.close()
