// Making and deleting collections.
import { confirmed, formDialog } from "../../components/dialog.js";
import { field } from "../../components/fields.js";
import { toast } from "../../components/toast.js";
import { post, remove } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { common } from "../../lib/words.js";
import { collectionOf, folderAddress } from "./paths.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */

/**
 * @param {string} path
 * @param {string[]} writable
 */
export function isWritable(path, writable) {
  return writable.includes(collectionOf(path));
}

/** @param {Visit} visit */
export function createCollection(visit) {
  const input = h("input", { name: "name", required: true, maxLength: 255 });
  const onSubmit = async () => {
    const { name } = await post("/collections", { name: input.value });
    visit.go(folderAddress(name));
  };
  formDialog(
    { title: words.newCollection, action: words.create, onSubmit },
    field(common.name, input, words.newCollectionHint),
  );
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
export async function deleteCollection(visit, name) {
  const title = words.deleteCollectionTitle({ name });
  const question = { title, message: words.deleteCollectionMessage, action: common.delete };
  if (!(await confirmed(question))) return;
  await remove(`/collections/${encodeURIComponent(name)}?force=true`);
  toast(words.collectionDeleted);
  visit.go(folderAddress(""), { replace: true });
}
