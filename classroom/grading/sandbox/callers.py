"""The sandbox as the judge sees it: something that makes calls."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from ....checking.running.calls import NO_STAND_INS, Call, Outcome, Source, StandIns
from .policy import Policy
from .processes import started
from .watching import Watched


class Sandboxed(ExitStack):
    """A `Caller` for one function of a submission. After a crash or a timeout it starts a new process."""

    def __init__(
        self,
        policy: Policy,
        files: Mapping[str, bytes],
        source: Source,
        seconds: float,
        stand_ins: StandIns = NO_STAND_INS,
    ) -> None:
        super().__init__()
        self._policy, self._files, self._seconds = policy, files, seconds
        self._stand_ins = stand_ins
        self._source = replace(source, support=(".",))
        self._caller: Watched | None = None

    def __call__(self, calls: Sequence[Call]) -> list[Outcome]:
        if self._caller is None or self._caller.ended:
            self.close()
            process = self.enter_context(started(self._policy, self._files))
            self._caller = Watched(process, self._source, self._seconds, self._stand_ins)
        return self._caller(calls)
