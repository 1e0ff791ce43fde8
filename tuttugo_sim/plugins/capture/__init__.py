"""Takes a designer's function together with all that it reads, and gives the whole a fingerprint.

numba freezes globals when it compiles, and never looks again. So each run pickles the function by value, and compiles
what comes out of that pickle and nothing else. A hash of the pickle then covers all that the compiled code can read.
"""

from abc import ABC, abstractmethod

from ...base.aliases import Function


class CallableInCode(ABC):
    """Something of ours that a designer's function may call as it would a helper."""

    @abstractmethod
    def as_helper(self) -> Function | None:
        """The function that such a call runs, if there is one."""
