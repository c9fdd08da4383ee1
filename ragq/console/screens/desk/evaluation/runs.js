// The evaluation runs, newest first.
import { button, iconButton, linkButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { live } from "../../../components/live.js";
import { pageHeader, when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { progressBar } from "../../../components/task-progress.js";
import { toast } from "../../../components/toast.js";
import { remove } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { isActive, statusBadge } from "../tasks/state.js";
import { statusWords } from "../tasks/words.js";
import { loadRuns, nameOf, runPath } from "./api.js";
import { figure } from "./outcome.js";
import { startRun } from "./start-dialog.js";
import { words } from "./words.js";

/** @import { Run } from "./api.js" */

const REFRESH_MS = 700;

/** @type {import("../../../lib/router.js").Screen} */
export default async function runs(visit) {
  /** @param {Run} run */
  async function deleteRun(run) {
    const title = words.deleteTitle({ name: nameOf(run) });
    if (!(await confirmed({ title, message: words.deleteWarning, action: common.delete }))) return;
    await remove(runPath(run.run_id)).finally(list.reload);
    toast(words.deleted);
  }

  const rowButtons = (/** @type {Run} */ run) => [
    run.overall &&
      linkButton(words.compare, href(`/evaluation/${run.run_id}/compare`), { small: true }),
    iconButton("trash", words.deleteNamed({ name: nameOf(run) }), () => deleteRun(run), {
      small: true,
    }),
  ];

  /** @param {{runs: Run[], total: number}} page */
  function draw({ runs, total }) {
    if (total === 0) return empty("chart", words.none, words.noneHint);
    return [
      table(runs, [
        { label: words.run, kind: "main", cell: title },
        { label: common.status, cell: state },
        { label: words.started, cell: (run) => when(run.created_at) },
        { label: words.questions, kind: "number", cell: (run) => run.overall?.queries },
        {
          label: words.inTopFive,
          kind: "number",
          cell: inTopFive,
        },
        { label: common.actions, kind: "actions", cell: rowButtons },
      ]),
      pager(visit, total),
    ];
  }

  const list = await live(visit, () => loadRuns(paging(visit)), draw, {
    every: REFRESH_MS,
    while: ({ runs }) => runs.some(isActive),
  });
  const start = button(words.start, () => startRun(list.reload), { kind: "primary", icon: "add" });
  return [pageHeader(menuWords.evaluation, { hint: words.hint, actions: start }), list];
}

/**
 * A run with no scores leads to its task, which says what it waits for or why it failed.
 * @param {Run} run
 */
function title(run) {
  const path = `/${run.overall ? "evaluation" : "tasks"}/${run.run_id}`;
  return [
    h("a", { href: href(path) }, nameOf(run)),
    h("small", run.collections?.join(", ") ?? common.allCollections),
  ];
}

/** @param {Run} run */
function inTopFive({ overall }) {
  const share = overall?.["hit@5"];
  return share !== undefined && figure(share, true);
}

/** @param {Run} run */
function state(run) {
  if (run.status !== "running") return statusBadge(run);
  return h(".task-state", progressBar(statusWords.running, run.progress / 100));
}
