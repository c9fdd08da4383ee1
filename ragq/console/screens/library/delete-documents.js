import { confirmed } from "../../components/dialog.js";
import { toast } from "../../components/toast.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { words } from "./words.js";

/**
 * Ask, and then move documents and folders to the trash. Say whether the user agreed.
 * @param {string[]} paths
 */
export async function deleteDocuments(paths) {
  const message = h(".stack.tight", pathList(paths), h("p.quiet", words.deleteMessage));
  if (!(await confirmed({ title: words.deleteTitle, message, action: words.moveToTrash }))) {
    return false;
  }
  const { count } = await post("/library/delete", { paths });
  toast(words.trashed({ count }));
  return true;
}

/** @param {string[]} paths */
export function pathList(paths) {
  return h(
    "ul.path-list",
    paths.map((path) => h("li", path)),
  );
}
