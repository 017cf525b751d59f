"""The process in which a function runs, and the judge's end of the pipes to it.

Requests are pickled, since they come from the judge. Replies are lines of JSON, and are not trusted.
On a crash or a timeout, faulthandler writes the stack down the same pipe: that is how the line is known.
"""

import faulthandler
import json
import os
import pickle
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from .calling import outcomes, seed_globals
from .calls import NO_STAND_INS, Call, Outcome, Source, StandIns, Stopped
from .loading import Loader, describe

MOST_REPLY_BYTES = 100_000_000  # for all the calls of one request
MOST_ASKED = 2_000  # along any axis of an argument to a stand-in
_NUMERIC = re.compile(r"[<>|][biufc]\d{1,2}")


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answers `Remote` until the requests end. Standard input and output should lead nowhere."""
    os.environ["MPLBACKEND"] = "Agg"
    faulthandler.enable(replies, all_threads=False)
    loaders: dict[Source, Loader] = {}
    while True:
        try:
            source, calls, seconds, names = pickle.load(requests)
        except EOFError:
            return
        faulthandler.dump_traceback_later(seconds, exit=True, file=replies)
        loader = loaders.setdefault(source, Loader(source))
        stand_ins = {name: partial(_ask, requests, replies, name) for name in names}
        try:
            seed_globals()
            for outcome in outcomes(loader.load(list(calls[0].arguments), stand_ins), calls, loader):
                _reply(replies, [_encoded(outcome.value), *outcome[1:]])
        except BaseException as error:  # the function may raise even KeyboardInterrupt
            stop = (
                error
                if isinstance(error, Stopped)
                else Stopped("error", describe(error), *loader.place(error))
            )
            _reply(
                replies,
                {"cause": stop.cause, "file": stop.file, "line": stop.line, "unloaded": stop.unloaded},
            )
        faulthandler.cancel_dump_traceback_later()


class Remote:
    """A `Caller` for a function that `serve` runs. Once `ended`, its process is of no more use.

    Stand-ins run on this side, so their code never reaches that process.
    """

    def __init__(
        self,
        source: Source,
        requests: IO[bytes],
        replies: IO[bytes],
        seconds: float,
        stand_ins: StandIns = NO_STAND_INS,
    ) -> None:
        self.source, self.requests, self.replies, self.seconds = source, requests, replies, seconds
        self.stand_ins, self.ended = stand_ins, False

    def __call__(self, calls: Sequence[Call]) -> list[Outcome]:
        received: list[Outcome] = []
        line, room = b"", MOST_REPLY_BYTES
        try:
            self._send((self.source, calls, self.seconds, list(self.stand_ins)))
            for call in calls:
                while (line := self.replies.readline(room)).startswith(b'["ask"'):
                    self._send(self._answer(*json.loads(line)[1:]))
                reply, room = json.loads(line.decode()), room - len(line)
                if isinstance(reply, dict):
                    unloaded = bool(reply["unloaded"])
                    place = _place(reply["file"], reply["line"])
                    raise Stopped(
                        "error", str(reply["cause"])[:1000], *place, unloaded, None if unloaded else call
                    )
                value, raised, file, number, changed, overwrote = reply
                written = [name for name in call.arguments if name in changed]
                raised = None if raised is None else str(raised)[:1000]
                received.append(
                    Outcome(_decoded(value), raised, *_place(file, number), written, bool(overwrote))
                )
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            self.ended = True
            if len(line) >= room:
                cause = f"the function returns more than {MOST_REPLY_BYTES // 10**6} MB"
                raise Stopped("error", cause, self.source.location, during=calls[len(received)]) from None
            raise self._ending(line, calls[len(received)]) from None
        return received

    def _send(self, message: object) -> None:
        self.requests.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        self.requests.flush()

    def _answer(self, name: str, positional: list[Any], keywords: dict[str, Any]) -> Any:
        def argument(encoded: Any) -> Any:
            array = _decoded(encoded)
            if not isinstance(array, np.ndarray) or max(array.shape, default=0) > MOST_ASKED:
                raise ValueError("a stand-in takes modest arrays")
            return array[()]

        try:
            return self.stand_ins[name](
                *map(argument, positional), **{key: argument(keywords[key]) for key in keywords}
            )
        except (ValueError, TypeError, LookupError, ArithmeticError):
            return None

    def _ending(self, line: bytes, during: Call) -> Stopped:
        dumped = line.startswith((b"Timeout", b"Fatal Python error", b"Windows fatal exception"))
        dump = (line + self.replies.read(20_000)).decode(errors="replace") if dumped else ""
        name = Path(self.source.location).name.encode("ascii", "backslashreplace").decode()
        frame = re.search(rf'File "(?:.*[/\\])?{re.escape(name)}", line (\d+)', dump)
        place = self.source.location, int(frame[1]) if frame else None
        loading = bool(re.search(rf'{re.escape(name)}", line \d+ in <module>', dump))
        who, when = ("the file's top level", (True, None)) if loading else ("the function", (False, during))
        if dump.startswith("Timeout"):
            return Stopped("timeout", f"{who} is still running after {self.seconds:g} s", *place, *when)
        how = f" ({dump.splitlines()[0]})" if dump else ""
        return Stopped("error", f"{who} ends the interpreter{how}", *place, *when)


def _place(file: Any, line: Any) -> tuple[str | None, int | None]:
    return None if file is None else str(file)[:1000], line if isinstance(line, int) else None


def _reply(replies: IO[bytes], message: object) -> None:
    replies.write(json.dumps(message).encode() + b"\n")
    replies.flush()


def _ask(requests: IO[bytes], replies: IO[bytes], name: str, /, *positional: Any, **keywords: Any) -> Any:
    by_name = {key: _encoded(np.asarray(value)) for key, value in keywords.items()}
    _reply(replies, ["ask", name, [_encoded(np.asarray(value)) for value in positional], by_name])
    return pickle.load(requests)


def _encoded(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return ["array", value.dtype.str, value.shape, b2a_base64(value.tobytes(), newline=False).decode()]
    if isinstance(value, dict):
        return {key: _encoded(part) for key, part in value.items()}
    return ["list", *map(_encoded, value)] if isinstance(value, list) else value


def _decoded(value: Any) -> Any:
    match value:
        case ["array", str(dtype), list(shape), str(data)] if _NUMERIC.fullmatch(dtype):
            return np.frombuffer(a2b_base64(data), dtype).reshape(shape)
        case ["list", *parts]:
            return list(map(_decoded, parts))
        case dict():
            return {key: _decoded(part) for key, part in value.items()}
    return None if value is None else str(value)[:200]


if __name__ == "__main__":
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        serve(incoming, outgoing)
