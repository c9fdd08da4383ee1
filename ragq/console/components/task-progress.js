import { fill, h } from "../lib/dom.js";
import { isAbort, messageOf } from "../lib/errors.js";
import { percent } from "../lib/format.js";
import { followTask } from "../lib/tasks.js";
import { notice } from "./states.js";
import { words } from "./words.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Visit } from "../lib/router.js" */
/** @import { Task } from "../lib/tasks.js" */

/**
 * @param {string} label
 * @param {number} share From 0 to 1.
 * @param {Child} [detail]
 */
export function progressBar(label, share, detail) {
  return h(
    ".progress",
    h(".row", h("span.grow", label), h("span.quiet", percent(share))),
    h("progress", { value: share, "aria-label": label }),
    detail && h("small", detail),
  );
}

/**
 * Show a task's progress, and then its outcome. It stops following when the user leaves.
 * @param {Visit} visit
 * @param {string} taskId
 * @param {{label: string, done?: (result: any) => Child | void | Promise<Child | void>}} options
 *   `done` gives what to show in place of the bar, such as a link to what was made.
 */
export function taskProgress(visit, taskId, { label, done }) {
  const node = h("div", progressBar(label, 0, words.taskWaiting));
  const onChange = (/** @type {Task} */ task) => {
    const detail = task.status === "pending" ? words.taskWaiting : task.message || task.stage;
    fill(node, progressBar(label, task.progress / 100, detail));
  };

  async function follow() {
    try {
      const task = await followTask(taskId, { signal: visit.signal, onChange });
      node.role = "status";
      if (task.status === "failed") fill(node, notice("bad", task.error));
      else fill(node, (await done?.(task.result)) ?? notice("good", words.taskDone));
    } catch (error) {
      if (!isAbort(error)) fill(node, notice("bad", messageOf(error)));
    }
  }

  follow();
  return node;
}
