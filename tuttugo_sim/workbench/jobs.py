"""Runs a task on a thread of its own, so that the page can watch it and stop it."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.errors import InputError
from ..base.files import reason
from ..base.progress import WARNING, listening, stop_if_asked

_MOST_REMEMBERED = 50


class Step(NamedTuple):
    """What a task has so far."""

    doing: str = ""  # next, in words
    answer: str = ""  # as HTML. If it is empty, the last one stands


Task = Callable[[], Iterator[Step]]


@dataclass(eq=False)
class Job:
    """A task and how far it has got. It listens to the task's progress."""

    asked: object  # what it answers, so that the same need not be started again
    basis: object = None  # the rules and the search that it is for
    must_finish: bool = False  # only its own button stops it
    name: str = field(default_factory=lambda: secrets.token_hex(8))

    doing: str = ""
    detail: str = ""
    share: float | None = None
    warnings: list[str] = field(default_factory=list)
    answer: str = ""
    answers: int = 0  # so far
    error: str = ""
    is_stopped: bool = False
    has_ended: bool = False

    @property
    def is_running(self) -> bool:
        """Whether more is to come."""
        return not (self.has_ended or self.is_stopped)

    def hear(self, message: str) -> None:
        """Keeps a warning. Other messages are for a terminal."""
        warning = message.removeprefix(WARNING)
        if warning != message and warning not in self.warnings:
            self.warnings.append(warning)

    def note_progress(self, label: str, share: float) -> None:
        """Keeps the latest."""
        self.detail, self.share = label, share

    def stop(self) -> None:
        """Calls it off, if it is running. Its thread ends as soon as it can."""
        if not self.has_ended:
            self.is_stopped = True

    def run(self, task: Task) -> None:
        """Does the task. Whatever goes wrong ends only this job."""
        try:
            with listening(self):
                for step in task():
                    stop_if_asked()
                    self.doing, self.detail, self.share = step.doing, "", None
                    if step.answer:
                        self.answer = step.answer
                        self.answers += 1
        except KeyboardInterrupt:
            self.is_stopped = True
        except InputError as error:
            self.error = str(error)
        except OSError as error:
            self.error = f"A file cannot be read or written: {reason(error)}."
        except Exception as error:
            logging.exception("a job of the workbench failed")
            self.error = f"That is a fault of this program, not of yours: {error!r}. Its terminal has the details."
        finally:
            self.has_ended = True


class Jobs:
    """The recent jobs. Each tab of the page has one that is its latest."""

    def __init__(self) -> None:
        self.by_name: dict[str, Job] = {}
        self.latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, tab: str, job: Job, task: Task) -> Job:
        """Starts a job in the place of the tab's last, unless that is still doing the same."""
        with self._lock:
            last = self.latest.get(tab)
            if last and last.is_running and last.asked == job.asked:
                return last
            if last and last.is_running and last.must_finish:
                raise InputError("A report is still being saved. Wait for it, or stop it under Saved.")
            self.give_way(tab)
            self.latest[tab] = self.by_name[job.name] = job
            for old in list(self.by_name.values())[:-_MOST_REMEMBERED]:
                if not old.is_running:
                    del self.by_name[old.name]
        threading.Thread(target=job.run, args=[task], daemon=True).start()
        return job

    def give_way(self, tab: str) -> None:
        """Stops the tab's latest job, unless that must finish."""
        job = self.latest.get(tab)
        if job and not job.must_finish:
            job.stop()

    def stop_all(self) -> None:
        """Stops every job."""
        for job in list(self.by_name.values()):
            job.stop()
