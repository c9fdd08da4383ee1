// How a run, or one of its questions, came out.
import { badge } from "../../../components/badge.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { facts } from "../facts.js";
import { words } from "./words.js";

/**
 * Write a measure that lies between 0 and 1.
 * @param {number} value
 * @param {boolean} isRate
 */
export function figure(value, isRate) {
  return isRate ? `${number(100 * value)}%` : value.toFixed(3);
}

/** @param {string[]} faults */
export function faultBadges(faults) {
  const badges = faults.map((fault) => badge(fault, "bad"));
  return h(".row", faults.length > 0 ? badges : badge(words.fine, "good"));
}

/** @param {import("./api.js").Measure[]} measures */
export function allMeasures(measures) {
  const list = facts(measures.map(({ name, shown }) => [name, shown]));
  return h("details.all-measures", h("summary", words.allMeasures), list);
}
