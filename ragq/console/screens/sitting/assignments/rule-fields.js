// The fields that assigning an exam and changing an assignment share.
import { field, select } from "../../../components/fields.js";
import { card } from "../../../components/page.js";
import { h } from "../../../lib/dom.js";
import { toDate } from "../../../lib/format.js";
import { terms } from "../words.js";
import { keyWords, words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Child } from "../../../lib/dom.js" */
/** @import { Assignment } from "../shapes.js" */

/** @typedef {Pick<Assignment, "title" | "opens_at" | "closes_at" | "minutes" | "attempts" | "pass_mark" | "show_keys">} Rules */

/**
 * @param {Rules} rules
 * @param {Child} audience
 * @param {Child} [fixedAfterwards] The fields that only a new assignment has.
 */
export function ruleFields(rules, audience, fixedAfterwards) {
  /** @type {(name: keyof Rules, limits: object) => HTMLElement} */
  const numberBox = (name, limits) =>
    h("input", { type: "number", name, value: rules[name], ...limits });
  /** @type {(name: "opens_at" | "closes_at") => HTMLElement} */
  const timeBox = (name) =>
    h("input", { type: "datetime-local", name, value: inLocalTime(rules[name]) });
  return [
    card(words.who, audience),
    card(
      words.when,
      h(
        ".columns",
        field(words.opens, timeBox("opens_at"), words.opensHint),
        field(words.closes, timeBox("closes_at"), words.closesHint),
        field(words.minutes, numberBox("minutes", { min: 0.1, step: "any" }), words.minutesHint),
      ),
    ),
    card(
      words.rules,
      field(
        terms.title,
        h("input", { name: "title", value: rules.title, required: true, maxLength: 255 }),
      ),
      h(
        ".columns",
        field(
          words.attempts,
          numberBox("attempts", { min: 1, max: 1000, required: true }),
          words.attemptsHint,
        ),
        field(
          words.passMark,
          numberBox("pass_mark", { min: 0, max: 100, step: "any", required: true }),
        ),
        field(
          words.keys,
          select(Object.entries(keyWords), { name: "show_keys", value: rules.show_keys }),
        ),
      ),
      fixedAfterwards,
    ),
  ];
}

/** @param {Values} values */
export function rulesIn(values) {
  const moment = (/** @type {string} */ name) =>
    values.text(name) ? new Date(values.text(name)).toISOString() : null;
  return {
    title: values.text("title"),
    opens_at: moment("opens_at"),
    closes_at: moment("closes_at"),
    minutes: values.number("minutes"),
    attempts: values.number("attempts"),
    pass_mark: values.number("pass_mark"),
    show_keys: values.text("show_keys"),
  };
}

/**
 * Write a moment as its box wants it: in the browser's time zone, to the minute.
 * @param {string | null} moment
 */
export function inLocalTime(moment) {
  if (!moment) return "";
  const time = toDate(moment);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, "2027-01-01T00:00".length);
}
