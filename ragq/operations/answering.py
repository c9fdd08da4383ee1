"""An answer that is being made. It has a thread of its own, so its reader can leave at any moment."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

from ragq.errors import Overloaded, RagqError
from ragq.inference.thinking import Piece
from ragq.language import message
from ragq.metrics import Metrics
from ragq.pipelines.answer.respond import Response
from ragq.slots import Slots
from ragq.store.conversations import Source, Turn
from ragq.store.database import db

log = logging.getLogger(__name__)
QUIET_SECONDS = 0.1


@dataclass(frozen=True)
class Evidence:
    """The passages that were chosen. They come before the model has read them."""

    sources: list[Source]


class Answering:
    """`respond` makes the response, which fills in `turn` as it goes."""

    def __init__(
        self, turn: Turn, respond: Callable[[], Response], slots: Slots, metrics: Metrics
    ) -> None:
        self.turn = turn
        self.response: Response | None = None
        self.stop = threading.Event()
        self._respond = respond
        self._slots = slots
        self._metrics = metrics
        self._made: queue.SimpleQueue[Evidence | Piece | RagqError | None] = queue.SimpleQueue()
        """The evidence, the pieces, and then the error that ended them or None."""

    def start(self) -> bool:
        """Begin, unless too many answers are under way. Then `pieces` raises Overloaded."""
        try:
            self._slots.take()
        except Overloaded as refusal:
            self._made.put(refusal)
            return False
        threading.Thread(target=self._make, daemon=True).start()
        return True

    def pieces(self) -> Generator[Evidence | Piece | None, None, None]:
        """Give the evidence, then the answer's pieces, and None now and then while waiting.

        Closing the generator early stops the model.
        """
        started, is_first = time.monotonic(), True
        try:
            while not self.stop.is_set():
                try:
                    made = self._made.get(timeout=QUIET_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                if isinstance(made, RagqError):
                    raise made
                if made is None:
                    self.turn.message_status = "NORMAL"
                    return
                if is_first and isinstance(made, Piece):
                    self._metrics.first_token.observe(time.monotonic() - started)
                    is_first = False
                yield made
        finally:
            self.stop.set()

    def _make(self) -> None:
        end = None
        try:
            self.response = self._respond()
            self._made.put(Evidence(self.turn.evidence))
            with closing(self.response.pieces()) as pieces:
                while not self.stop.is_set() and (piece := next(pieces, None)):
                    self._made.put(piece)
        except RagqError as error:
            end = error
        except Exception:
            log.exception("a question failed")
            end = RagqError(message("internal_error"))
        finally:
            self._slots.release()
            db.close()
            self._made.put(end)
