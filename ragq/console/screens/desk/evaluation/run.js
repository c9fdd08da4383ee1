// One run: its scores, and its questions with what went wrong.
import { linkButton } from "../../../components/buttons.js";
import { live } from "../../../components/live.js";
import { figures, pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { tabs } from "../../../components/tabs.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { dateTime } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { loadScores, nameOf, runPath } from "./api.js";
import { allMeasures, faultBadges } from "./outcome.js";
import { words } from "./words.js";

/** @typedef {{query_id: string, query: string, faults: string[]}} Outcome */

/** @type {import("../../../lib/router.js").Screen} */
export default async function run(visit) {
  const runId = visit.part("id");
  const here = `/evaluation/${runId}`;
  const showsAll = visit.query("show") === "all";

  const traceLink = (/** @type {Outcome} */ { query_id, query }) =>
    h("a", { href: href(`${here}/trace`, { query: query_id }) }, query);

  /** @param {{queries: Outcome[], total: number}} page */
  function draw({ queries, total }) {
    if (total === 0) return empty("done", words.noFaults);
    return [
      table(queries, [
        { label: words.question, kind: "main", cell: traceLink },
        { label: words.outcome, cell: ({ faults }) => faultBadges(faults) },
      ]),
      pager(visit, total),
    ];
  }

  const load = () => get(`${runPath(runId)}/queries`, { ...paging(visit), faulty: !showsAll });
  const scores = await loadScores(runId);
  const headlines = scores.measures.filter((each) => each.is_headline || each.key === "queries");
  return [
    pageHeader(nameOf(scores), {
      hint: dateTime(scores.created_at),
      back: { label: menuWords.evaluation, href: href("/evaluation") },
      actions: [
        linkButton(words.report, href(`${here}/report`), { icon: "file" }),
        linkButton(words.compare, href(`${here}/compare`), { kind: "primary" }),
      ],
    }),
    scores.warnings.map((warning) => notice("warn", warning)),
    figures(headlines.map(({ name, shown }) => [name, shown])),
    allMeasures(scores.measures),
    tabs(words.questions, [
      { label: words.withFaults, href: href(here), isCurrent: !showsAll },
      { label: words.allQuestions, href: href(here, { show: "all" }), isCurrent: showsAll },
    ]),
    await live(visit, load, draw),
  ];
}
