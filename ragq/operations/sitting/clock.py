"""The server's clock, which ends attempts whether or not anyone is looking at them."""

import logging
import time

from ragq.operations.sitting.hand_ins import HandIns
from ragq.operations.sitting.review import Review
from ragq.store.database import db

log = logging.getLogger(__name__)
TICK_SECONDS = 0.5
PAUSE_AFTER_FAULT_SECONDS = 5


class Clock:
    def __init__(self, hand_ins: HandIns, review: Review) -> None:
        self._hand_ins = hand_ins
        self._review = review

    def tick(self) -> None:
        """Hand in what is overdue, and finish any correction that was interrupted."""
        self._hand_ins.hand_in_overdue()
        self._review.finish_corrections()

    def run_forever(self) -> None:
        while True:
            try:
                self.tick()
            except Exception:  # a full disk, say, must not stop the clock for good
                log.exception("overdue attempts could not be handed in")
                time.sleep(PAUSE_AFTER_FAULT_SECONDS)
            finally:
                db.close()
            time.sleep(TICK_SECONDS)
