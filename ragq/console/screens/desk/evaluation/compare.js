// A run beside another: the questions that got worse, and how each measure moved.
import { badge } from "../../../components/badge.js";
import { field, select } from "../../../components/fields.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { hasCode, messageOf } from "../../../lib/errors.js";
import { dateTime } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { backTo, loadRuns, loadScores, nameOf, runPath } from "./api.js";
import { figure } from "./outcome.js";
import { words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/**
 * @typedef {object} Difference
 * @property {string} metric
 * @property {string} name
 * @property {boolean} is_rate
 * @property {number} before
 * @property {number} after
 * @property {number} difference
 * @property {number} low
 * @property {number} high
 * @property {boolean} is_regression
 */
/** @typedef {{query_id: string, before_query_id: string, query: string, metrics: string[]}} Worse */
/** @typedef {{differences: Difference[], worse: Worse[], unpaired: number, has_regression: boolean}} Comparison */

const RUNS_OFFERED = 200;
const MEASURES_NAMED = 3;

/** @type {import("../../../lib/router.js").Screen} */
export default async function compare(visit) {
  const runId = visit.part("id");
  const [after, { runs }] = await Promise.all([
    loadScores(runId),
    loadRuns({ limit: RUNS_OFFERED }),
  ]);
  const header = pageHeader(words.comparison, { back: backTo(after) });
  const others = runs.filter((run) => run.overall && run.run_id !== runId);
  const previous = others.find((run) => run.created_at <= after.created_at) ?? others.at(-1);
  if (!previous) return [header, empty("chart", words.onlyRun, words.onlyRunHint)];

  const beforeId = () => visit.query("before") || previous.run_id;
  const choice = select(
    others.map((run) => [run.run_id, `${nameOf(run)} · ${dateTime(run.created_at)}`]),
    { value: beforeId(), onchange: () => visit.setQuery({ before: choice.value, page: null }) },
  );

  /** @returns {Promise<Comparison | string>} The comparison, or why there can be none. */
  async function load() {
    try {
      return await get(`${runPath(runId)}/compare/${encodeURIComponent(beforeId())}`);
    } catch (error) {
      if (hasCode(error, "BAD_REQUEST")) return messageOf(error); // another run can still be chosen
      throw error;
    }
  }

  const comparison = await live(visit, load, (found) =>
    typeof found === "string"
      ? notice("warn", found)
      : [verdict(found), worseQuestions(visit, found, beforeId()), differences(found)],
  );
  return [header, h(".row.desk-filters", field(words.compareWith, choice)), comparison];
}

/** @param {Comparison} comparison */
function verdict({ has_regression, unpaired }) {
  return notice(
    has_regression ? "bad" : "info",
    h("p", has_regression ? words.regression : words.noRegression),
    unpaired > 0 && h("p", words.unpaired({ count: unpaired })),
  );
}

/**
 * @param {Visit} visit
 * @param {Comparison} comparison
 * @param {string} beforeId
 */
function worseQuestions(visit, { worse, differences }, beforeId) {
  if (worse.length === 0) return h("h2", words.noneWorse);
  const names = new Map(differences.map(({ metric, name }) => [metric, name]));

  /** @param {Worse} question */
  function traceLink({ query_id, before_query_id, query }) {
    const both = { query: query_id, before: beforeId, was: before_query_id };
    return h("a", { href: href(`/evaluation/${visit.part("id")}/trace`, both) }, query);
  }

  /** @param {Worse} question */
  function losses({ metrics }) {
    const named = metrics
      .slice(0, MEASURES_NAMED)
      .map((key) => badge(names.get(key) ?? key, "bad"));
    const count = metrics.length - MEASURES_NAMED;
    return h(".row", named, count > 0 && h("small", words.andMore({ count })));
  }

  const { offset, limit } = paging(visit);
  return [
    h("h2", words.worse({ count: worse.length })),
    table(worse.slice(offset, offset + limit), [
      { label: words.question, kind: "main", cell: traceLink },
      { label: words.worseIn, cell: losses },
    ]),
    pager(visit, worse.length),
  ];
}

/** @param {Comparison} comparison */
function differences({ differences }) {
  const named = (/** @type {Difference} */ { name, is_regression }) =>
    h(".row", name, is_regression && badge(words.surelyWorse, "bad"));
  const interval = (/** @type {Difference} */ { low, high, is_rate }) =>
    words.range({ low: signed(low, is_rate), high: signed(high, is_rate) });
  const moved = differences.filter(({ low, high }) => low !== 0 || high !== 0);
  const count = differences.length - moved.length;
  return [
    h("h2", words.measures),
    moved.length > 0 &&
      table(moved, [
        { label: words.measureName, kind: "main", cell: named },
        { label: words.before, kind: "number", cell: (each) => figure(each.before, each.is_rate) },
        { label: words.after, kind: "number", cell: (each) => figure(each.after, each.is_rate) },
        {
          label: words.change,
          kind: "number",
          cell: (each) => signed(each.difference, each.is_rate),
        },
        { label: words.interval, kind: "number", cell: interval },
      ]),
    count > 0 && h("p.quiet", words.unchanged({ count })),
  ];
}

/**
 * @param {number} change
 * @param {boolean} isRate
 */
function signed(change, isRate) {
  if (change === 0) return "0";
  return (change > 0 ? "+" : "−") + figure(Math.abs(change), isRate);
}
