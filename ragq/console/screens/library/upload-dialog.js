// Asking what to upload, and where to.
import { formDialog, openDialog } from "../../components/dialog.js";
import { field, select } from "../../components/fields.js";
import { fileDrop } from "../../components/file-drop.js";
import { h } from "../../lib/dom.js";
import { common } from "../../lib/words.js";
import { uploader } from "./uploader.js";
import { words } from "./words.js";

/** @import { Chosen } from "../../components/file-drop.js" */

/**
 * @param {string} folder Empty at the top of the library.
 * @param {string[]} writable
 */
export function askWhatToUpload(folder, writable) {
  const collection = collectionSelect(writable);
  /** @param {Chosen[]} chosen */
  const onFiles = (chosen) => {
    uploader.add(chosen, folder || collection.value);
    dialog.close();
  };
  const dialog = openDialog(folder ? words.uploadTo({ folder }) : words.upload, [
    !folder && field(common.collection, collection),
    fileDrop(words.dropHint, onFiles, { multiple: true, folder: true }),
  ]);
}

/**
 * Upload files that were dropped. At the top of the library, ask first for their collection.
 * @param {Chosen[]} chosen
 * @param {string} folder
 * @param {string[]} writable
 */
export function upload(chosen, folder, writable) {
  if (folder) return uploader.add(chosen, folder);
  const collection = collectionSelect(writable);
  const onSubmit = () => uploader.add(chosen, collection.value);
  formDialog(
    { title: words.upload, action: words.upload, onSubmit },
    h("p", words.fileCount({ count: chosen.length })),
    field(common.collection, collection),
  );
}

/** @param {string[]} names */
function collectionSelect(names) {
  return select(names.map((name) => [name, name]));
}
