import { get } from "./api.js";
import { hasCode } from "./errors.js";
import { sleep } from "./router.js";

/**
 * @typedef {object} Task
 * @property {string} task_id
 * @property {string} type
 * @property {string} description
 * @property {"pending" | "running" | "completed" | "failed"} status
 * @property {number} progress From 0 to 100.
 * @property {number} current
 * @property {number} total
 * @property {string} stage
 * @property {string} message
 * @property {string} created_at
 * @property {string} [completed_at]
 * @property {number} [duration_ms]
 * @property {any} [result]
 * @property {string} [error]
 */

const POLL_MS = 400;

/**
 * Follow a task, and give it once it has completed or failed. A lost connection is waited out.
 *
 * This polls, since a browser has only six connections to a host and a stream would hold one.
 * @param {string} taskId
 * @param {{signal?: AbortSignal, onChange?: (task: Task) => void}} [options]
 * @returns {Promise<Task>}
 */
export async function followTask(taskId, { signal, onChange } = {}) {
  while (true) {
    try {
      /** @type {Task} */
      const task = await get(`/tasks/${encodeURIComponent(taskId)}`, {}, { signal });
      onChange?.(task);
      if (task.status === "completed" || task.status === "failed") return task;
    } catch (error) {
      if (!hasCode(error, "UNREACHABLE")) throw error;
    }
    await sleep(POLL_MS);
  }
}
