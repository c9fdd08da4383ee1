// How an assignment's rules, and where someone stands in it, are put into words.
import { badge } from "../../components/badge.js";
import { dateTime, number } from "../../lib/format.js";
import { ruleWords, stateWords, statusWords, terms } from "./words.js";

/** @import { Tone } from "../../components/states.js" */
/** @import { Assignment, Standing, Status } from "./shapes.js" */

/** @type {Record<Status, Tone>} */
const STATUS_TONES = {
  not_started: "plain",
  open: "info",
  marking: "info",
  review: "warn",
  marked: "plain",
};

/** @param {Standing} standing */
export function standingBadge({ status, passed }) {
  if (passed === null) return badge(statusWords[status], STATUS_TONES[status]);
  return passed ? badge(statusWords.passed, "good") : badge(statusWords.failed, "bad");
}

/** @param {Assignment} assignment */
export function stateBadge({ state }) {
  return badge(stateWords[state], state === "open" ? "info" : "plain");
}

/**
 * Give "7.5 / 10", or nothing while there is no score.
 * @param {{score: number | null, max_score: number | null}} marks
 */
export function outOf({ score, max_score }) {
  return score === null ? "" : `${number(score, 2)} / ${number(max_score ?? 0, 2)}`;
}

/**
 * Give a percentage such as 62.5 with its sign, or a dash for none.
 * @param {number | null} value
 */
export function percentage(value) {
  return value === null ? "–" : `${number(value)}%`;
}

/**
 * Say when an assignment opens and closes, as far as that still matters.
 * @param {Assignment} assignment
 */
export function windowOf({ state, opens_at, closes_at }) {
  const closing = state === "closed" ? ruleWords.closed : ruleWords.closes;
  return dotted(
    state === "not_yet_open" && opens_at && ruleWords.opens({ moment: dateTime(opens_at) }),
    closes_at && closing({ moment: dateTime(closes_at) }),
  );
}

/** @param {Assignment} assignment */
export function rulesOf({ practice, question_count, minutes, attempts, pass_mark }) {
  return dotted(
    practice && ruleWords.practice,
    terms.questionCount({ count: question_count }),
    minutes !== null && ruleWords.minutes({ count: minutes }),
    ruleWords.attempts({ count: attempts }),
    ruleWords.passMark({ percent: pass_mark }),
  );
}

/**
 * Join the parts that are there with dots.
 * @param {(string | false | null | undefined)[]} parts
 */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}
