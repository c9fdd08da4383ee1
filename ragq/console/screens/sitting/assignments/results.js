// An assignment's results at a glance.
import { live } from "../../../components/live.js";
import { figures } from "../../../components/page.js";
import { empty, notice } from "../../../components/states.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { percentage } from "../standing.js";
import { statusWords } from "../words.js";
import { departmentChart, distributionChart, hardestChart } from "./charts.js";
import { assignmentHeader, loadAssignment, pathOf } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Assignment } from "../shapes.js" */

/**
 * @typedef {object} GroupResult
 * @property {number} people
 * @property {number} not_started
 * @property {number} open
 * @property {number} marking
 * @property {number} passed
 * @property {number} failed
 * @property {number | null} pass_rate
 * @property {number | null} mean_percent
 */
/**
 * @typedef {object} QuestionResult
 * @property {number} number
 * @property {string} question_id
 * @property {string} stem
 * @property {number} answers
 * @property {number} full_marks
 * @property {number | null} difficulty The mean share of its marks that was earned.
 */
/**
 * @typedef {object} Results
 * @property {number} pass_mark
 * @property {GroupResult} summary
 * @property {number[]} distribution
 * @property {(GroupResult & {department: string})[]} departments
 * @property {QuestionResult[]} questions
 */

const REFRESH_MS = 10_000;

/** @type {Screen} */
export default function results(visit) {
  /** @returns {Promise<[Assignment, Results]>} */
  const load = () =>
    Promise.all([
      loadAssignment(visit),
      get(`/assignments/${visit.part("id")}/results`, { limit: 1 }),
    ]);

  /** @param {[Assignment, Results]} loaded */
  function draw([assignment, found]) {
    const { summary } = found;
    const path = pathOf(assignment);
    const count = assignment.progress?.to_review ?? 0;
    const handedIn = [
      number(assignment.progress?.handed_in ?? 0),
      h("small", ` / ${number(summary.people)}`),
    ];
    const peopleLink = (/** @type {string} */ status, /** @type {number} */ total) =>
      h("a", { href: href(`${path}/people`, { status }) }, number(total));
    return [
      assignmentHeader(visit, assignment, ""),
      count > 0 &&
        notice(
          "warn",
          words.reviewFirst({ count }),
          " ",
          h("a", { href: href(`${path}/review`) }, words.review),
        ),
      figures([
        [words.handedIn, handedIn],
        [statusWords.open, peopleLink("open", summary.open)],
        [statusWords.not_started, peopleLink("not_started", summary.not_started)],
        [statusWords.passed, peopleLink("passed", summary.passed)],
        [words.passRate, percentage(summary.pass_rate)],
        [words.meanScore, percentage(summary.mean_percent)],
      ]),
      summary.pass_rate === null
        ? empty("chart", words.noResults, words.noResultsHint)
        : [
            h(".chart-pair", distributionChart(found), departmentChart(found, path)),
            hardestChart(found, path),
          ],
    ];
  }

  return live(visit, load, draw, {
    every: REFRESH_MS,
    while: ([{ state }, { summary }]) => state !== "closed" || summary.marking > 0,
  });
}
