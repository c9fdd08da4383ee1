// The charts of an assignment's results. Each is a list that also says its figures in words.
import { card } from "../../../components/page.js";
import { h } from "../../../lib/dom.js";
import { number, percent } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { ruleWords, statusWords, terms } from "../words.js";
import { words } from "./words.js";

/** @import { Results } from "./results.js" */

const MOST_DEPARTMENTS = 8;
const MOST_QUESTIONS = 5;

/** @param {Results} results */
export function distributionChart({ distribution, pass_mark }) {
  const width = 100 / distribution.length;
  const tallest = Math.max(...distribution);
  const columns = distribution.map((count, band) => {
    const range = { from: band * width, to: (band + 1) * width };
    return h(
      "li",
      h("span.unseen", `${words.band(range)}: `),
      h("span", { className: count ? "" : "unseen" }, number(count)),
      h(".column", { style: `height: ${(85 * count) / tallest}%` }),
    );
  });
  const ticks = [0, 20, 40, 60, 80, 100].map((tick) =>
    h("span", { style: `left: ${tick}%` }, `${tick}%`),
  );
  return card(
    words.distribution,
    h(
      ".histogram",
      h("ol.plain-list", columns),
      h(".pass-line", { style: `left: ${pass_mark}%` }),
      h(".axis", { "aria-hidden": "true" }, ticks),
    ),
    h("p.legend", h("small", h("i.pass-line-key"), ruleWords.passMark({ percent: pass_mark }))),
  );
}

/**
 * Departments come weakest first, since those are where a trainer must act.
 * @param {Results} results
 * @param {string} path The assignment's.
 */
export function departmentChart({ departments }, path) {
  const rows = departments
    .toSorted((a, b) => a.passed / a.people - b.passed / b.people)
    .map(({ department, people, passed, failed }) =>
      barRow(
        department
          ? h("a", { href: href(`${path}/people`, { department }) }, department)
          : h("span", terms.noDepartment),
        words.passedOf({ passed, count: people }),
        { passed: passed / people, failed: failed / people },
      ),
    );
  const rest = rows.slice(MOST_DEPARTMENTS);
  const keys = { passed: statusWords.passed, failed: statusWords.failed, rest: words.notFinal };
  return card(
    words.byDepartment,
    h("ul.bars.plain-list", rows.slice(0, MOST_DEPARTMENTS)),
    rest.length > 0 &&
      h("details", h("summary", words.more({ count: rest.length })), h("ul.bars.plain-list", rest)),
    h(
      "p.legend",
      Object.entries(keys).map(([kind, label]) => h("small", h(`i.${kind}`), label)),
    ),
  );
}

/**
 * @param {Results} results
 * @param {string} path The assignment's.
 */
export function hardestChart({ questions }, path) {
  const missed = questions.flatMap(({ difficulty, ...rest }) =>
    difficulty !== null && difficulty < 1 ? [{ ...rest, difficulty }] : [],
  );
  const rows = missed
    .toSorted((a, b) => a.difficulty - b.difficulty)
    .slice(0, MOST_QUESTIONS)
    .map((each) =>
      barRow(
        h(
          "a",
          { href: href(`${path}/review`, { question: each.question_id, show: "all" }) },
          `${each.number}. ${each.stem}`,
        ),
        percent(each.difficulty),
        { earned: each.difficulty },
      ),
    );
  return (
    rows.length > 0 &&
    card(words.hardest, h("ul.bars.plain-list", rows), h("small", words.hardestHint))
  );
}

/**
 * @param {HTMLElement} label
 * @param {string} figure
 * @param {Record<string, number>} shares The bar's parts by their classes, each from 0 to 1.
 */
function barRow(label, figure, shares) {
  const parts = Object.entries(shares).map(([kind, share]) =>
    h(`i.${kind}`, { style: `width: ${100 * share}%` }),
  );
  return h("li", label, h("small", figure), h(".bar", parts));
}
