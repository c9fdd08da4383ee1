// One task: its progress, why it failed, or what came of it.
import { linkButton } from "../../../components/buttons.js";
import { live } from "../../../components/live.js";
import { card, pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { dateTime, duration } from "../../../lib/format.js";
import { wordFor } from "../../../lib/language.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { facts } from "../facts.js";
import { menuWords } from "../menu-words.js";
import { isActive, stageBar, statusBadge, taskButton, wasCancelled } from "./state.js";
import { typeWords, words } from "./words.js";

/** @import { Task } from "./state.js" */

const REFRESH_MS = 500;

/** @type {import("../../../lib/router.js").Screen} */
export default async function task(visit) {
  /** @param {Task} task */
  function draw(task) {
    const back = { label: menuWords.tasks, href: href("/tasks") };
    const actions = [taskButton(task, () => region.reload()), resultLink(task)];
    return [
      pageHeader(task.description, { back, actions }),
      task.error && notice(wasCancelled(task) ? "plain" : "bad", task.error),
      h(".card.stack", isActive(task) && stageBar(task), details(task)),
      task.result && remarks(task.result),
    ];
  }

  /** @returns {Promise<Task>} */
  const load = () => get(`/tasks/${encodeURIComponent(visit.part("id"))}`);
  /** @type {import("../../../components/live.js").Live} */
  const region = await live(visit, load, draw, { every: REFRESH_MS, while: isActive });
  return region;
}

/** @param {Task} task */
function details(task) {
  return facts([
    [common.status, statusBadge(task)],
    [words.type, wordFor(typeWords, task.type)],
    [words.submitted, dateTime(task.created_at)],
    [words.took, task.duration_ms ? duration(task.duration_ms / 1000) : null],
    [words.id, h("code", task.task_id)],
  ]);
}

/** @param {Task} task */
function resultLink({ result }) {
  const path =
    (result?.run_id && `/evaluation/${result.run_id}`) ||
    (result?.exam_id && `/exams/${result.exam_id}`);
  return path && linkButton(words.openResult, href(path), { kind: "primary" });
}

/**
 * Show what a completed task has to say, such as the files that it could not read.
 * @param {{notice?: string, warnings?: string[], errors?: string[]}} result
 */
function remarks({ notice: note, warnings = [], errors = [] }) {
  const lines = errors.map((line) => h("p.text", line));
  return [
    [note, ...warnings].map((text) => text && notice("warn", text)),
    errors.length > 0 && card(words.notRead({ count: errors.length }), lines),
  ];
}
