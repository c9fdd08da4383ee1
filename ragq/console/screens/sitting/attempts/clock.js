import { icon } from "../../../components/icon.js";
import { toast } from "../../../components/toast.js";
import { fill, h } from "../../../lib/dom.js";
import { duration } from "../../../lib/format.js";
import { words } from "./words.js";

const WARNING_MINUTES = [1, 5];

/** The time left in an attempt. It counts down from the server's figure, so a wrong date does no harm. */
export class Countdown {
  node = h("span.countdown", { role: "timer", "aria-label": words.timeLeft });
  #endsAt = Number.POSITIVE_INFINITY;
  #shownSeconds = 0;

  /** @param {number | null} secondsLeft As the server has just said. Null is for no limit. */
  set(secondsLeft) {
    // Unlike performance.now, Date.now runs on while a phone sleeps.
    this.#endsAt = Date.now() + 1000 * (secondsLeft ?? Number.POSITIVE_INFINITY);
    this.draw();
  }

  get secondsLeft() {
    return Math.max(0, Math.ceil((this.#endsAt - Date.now()) / 1000));
  }

  /** Show the time, and warn as it passes the last minutes. */
  draw() {
    const seconds = this.secondsLeft;
    const warning = WARNING_MINUTES.find((minutes) => seconds < 60 * minutes);
    if (warning && this.#shownSeconds > 60 * warning - 1) {
      toast(words.minutesLeft({ count: warning }), { tone: "bad" });
    }
    this.#shownSeconds = seconds;
    this.node.hidden = !Number.isFinite(seconds);
    this.node.classList.toggle("running-out", warning !== undefined);
    fill(this.node, icon("clock"), seconds === 0 ? words.timeIsUp : digits(seconds));
  }
}

/**
 * Write a number of seconds as 4:05 or 1:04:05, and a longer wait than a day in days.
 * @param {number} seconds
 */
function digits(seconds) {
  if (seconds >= 86_400) return duration(seconds);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
