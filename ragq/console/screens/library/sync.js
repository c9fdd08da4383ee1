import { iconButton } from "../../components/buttons.js";
import { notice } from "../../components/states.js";
import { taskProgress } from "../../components/task-progress.js";
import { post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { words } from "./words.js";

/**
 * Make the button that compares the server's folders with the library now, and a place for its
 * progress. A change on a network share can otherwise take a while to be noticed.
 * @param {import("../../lib/router.js").Visit} visit
 * @param {string} collection Empty for all of them.
 * @param {() => unknown} onDone
 */
export function syncControls(visit, collection, onDone) {
  const progress = h("div");

  /** @param {Record<`documents_${"added" | "modified" | "deleted"}`, number>} result */
  function done({ documents_added: added, documents_modified: changed, documents_deleted: gone }) {
    onDone();
    return notice("good", words.synced({ added, changed, gone }));
  }

  async function start() {
    const { task_id } = await post("/sync", { collection: collection || null });
    fill(progress, taskProgress(visit, task_id, { label: words.sync, done }));
  }

  return { button: iconButton("refresh", words.sync, start), progress };
}
