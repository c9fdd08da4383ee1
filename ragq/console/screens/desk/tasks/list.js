// Every task, newest first. The list follows their progress.
import { filterSelect } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader, when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { duration } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { stageBar, statusBadge, taskButton, wasCancelled } from "./state.js";
import { statusWords, typeWords, words } from "./words.js";

/** @import { Task } from "./state.js" */

const REFRESH_MS = 1000;

/** @type {import("../../../lib/router.js").Screen} */
export default async function tasks(visit) {
  const wanted = () => ({ status: visit.query("status"), type: visit.query("type") });

  /** @param {{tasks: Task[], total: number}} page */
  function draw({ tasks, total }) {
    const isFiltered = Object.values(wanted()).some(Boolean);
    if (total === 0) return isFiltered ? noMatch() : empty("list", words.none, words.noneHint);
    const action = (/** @type {Task} */ task) =>
      taskButton(task, () => list.reload(), { small: true });
    return [
      table(tasks, [
        { label: words.task, kind: "main", cell: titleAndFailure },
        { label: common.status, cell: state },
        { label: words.submitted, cell: (task) => when(task.created_at) },
        {
          label: words.took,
          kind: "number",
          cell: ({ duration_ms }) => (duration_ms ? duration(duration_ms / 1000) : null),
        },
        { label: common.actions, kind: "actions", cell: action },
      ]),
      pager(visit, total),
    ];
  }

  const load = () => get("/tasks", { ...paging(visit), ...wanted() });
  const list = await live(visit, load, draw, { every: REFRESH_MS });
  // To the server, a cancelled task is one that failed.
  const statuses = Object.entries(statusWords).filter(([code]) => code !== "cancelled");
  const filters = h(
    ".row.desk-filters",
    filterSelect(visit, common.status, "status", [["", words.anyStatus], ...statuses]),
    filterSelect(visit, words.type, "type", [["", words.anyType], ...Object.entries(typeWords)]),
  );
  return [pageHeader(menuWords.tasks, { hint: words.hint }), filters, list];
}

/** @param {Task} task */
function titleAndFailure(task) {
  return [
    h("a", { href: href(`/tasks/${task.task_id}`) }, task.description),
    task.error && !wasCancelled(task) && h("small.task-failure", task.error),
  ];
}

/** @param {Task} task */
function state(task) {
  return task.status === "running" ? h(".task-state", stageBar(task)) : statusBadge(task);
}
