// How a task stands, and what can be done about it.
import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { progressBar } from "../../../components/task-progress.js";
import { toast } from "../../../components/toast.js";
import { post } from "../../../lib/api.js";
import { statusWords, words } from "./words.js";

/** @typedef {import("../../../lib/tasks.js").Task & {reason?: string}} Task */

/** @type {Record<Task["status"], import("../../../components/states.js").Tone>} */
const TONES = { pending: "plain", running: "info", completed: "good", failed: "bad" };

export const isActive = (/** @type {{status: string}} */ { status }) =>
  status === "pending" || status === "running";

export const wasCancelled = (/** @type {{reason?: string}} */ { reason }) =>
  reason === "task_was_cancelled";

/** @param {{status: Task["status"], reason?: string}} task */
export function statusBadge(task) {
  if (wasCancelled(task)) return badge(statusWords.cancelled);
  return badge(statusWords[task.status], TONES[task.status]);
}

/**
 * Show a running task's stage and progress, with the file that it is on or what it waits for.
 * @param {Task} task
 */
export function stageBar({ stage, progress, message }) {
  return progressBar(stage, progress / 100, message);
}

/**
 * Make the button that cancels a task or retries it, if either can be done.
 * @param {Task} task
 * @param {() => unknown} onChange Also called if the task had changed meanwhile.
 * @param {{small?: boolean}} [look]
 */
export function taskButton(task, onChange, look) {
  async function cancel() {
    const message = words.stopWarning({ task: task.description });
    if (!(await confirmed({ title: words.stopTitle, message, action: words.stop }))) return;
    await post(`/tasks/${task.task_id}/cancel`).finally(onChange);
    toast(words.cancelled);
  }

  async function retry() {
    await post(`/tasks/${task.task_id}/retry`).finally(onChange);
    toast(words.retried);
  }

  if (isActive(task)) return button(words.stop, cancel, look);
  return task.status === "failed" && button(words.retry, retry, look);
}
