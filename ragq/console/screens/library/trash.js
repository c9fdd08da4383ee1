// Files that were deleted or replaced, and can still be restored.
import { button, iconButton } from "../../components/buttons.js";
import { confirmed } from "../../components/dialog.js";
import { searchBox } from "../../components/filters.js";
import { icon } from "../../components/icon.js";
import { live } from "../../components/live.js";
import { pageHeader, when } from "../../components/page.js";
import { pager, paging } from "../../components/pager.js";
import { empty, noMatch } from "../../components/states.js";
import { table } from "../../components/table.js";
import { toast } from "../../components/toast.js";
import { post, remove, request, withQuery } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { session } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { pathList } from "./delete-documents.js";
import { folderAddress, folderOf, lastStep } from "./paths.js";
import { Selection } from "./selection.js";
import { words } from "./words.js";

/** @typedef {{id: string, path: string, size: number, deleted_at: string, is_place_taken: boolean}} Item */

/** @type {import("../../lib/router.js").Screen} */
export default async function trash(visit) {
  /** @param {() => Promise<unknown>} action */
  const thenReload = (action) => () => action().finally(() => list.reload());
  /** @param {Item[]} items */
  const actionsOn = (items) => [
    button(
      words.restore,
      thenReload(() => restore(items)),
      { small: true },
    ),
    iconButton(
      "trash",
      words.destroy,
      thenReload(() => destroy(items)),
      { small: true },
    ),
  ];
  /** @type {Selection<Item>} */
  const selection = new Selection(({ id }) => id, actionsOn);
  const emptyButton = button(words.emptyTrash, thenReload(emptyTrash));

  /** @returns {Promise<{data: Item[], total: number}>} */
  async function load() {
    const query = { ...paging(visit), q: visit.query("q") };
    return (await request("GET", withQuery("/trash", query))).json();
  }

  /** @param {{data: Item[], total: number}} page */
  function draw({ data: items, total }) {
    const pickColumn = selection.column(items);
    // It would also destroy what a search hides.
    emptyButton.hidden = total === 0 || visit.query("q") !== "";
    if (total === 0) return visit.query("q") ? noMatch() : empty("trash", words.trashIsEmpty);
    return [
      table(items, [
        pickColumn,
        { label: common.name, kind: "main", cell: nameCell },
        { label: words.size, kind: "number", cell: ({ size }) => fileSize(size) },
        { label: words.deleted, cell: ({ deleted_at }) => when(deleted_at) },
        { label: common.actions, kind: "actions", cell: (item) => actionsOn([item]) },
      ]),
      pager(visit, total),
    ];
  }

  /** @type {import("../../components/live.js").Live} */
  const list = await live(visit, load, draw);
  const header = pageHeader(words.trash, {
    hint: words.trashHint({ count: session.service.trash_days }),
    back: { label: words.library, href: folderAddress("") },
    actions: emptyButton,
  });
  return [header, searchBox(visit, words.searchByName), list, selection.bar];
}

/** @param {Item} item */
function nameCell({ path }) {
  return h(".entry", icon("file"), h("div", lastStep(path), h("small", folderOf(path))));
}

/** @param {Item[]} items Newest first. */
async function restore(items) {
  const taken = items.filter((item) => item.is_place_taken).map(({ path }) => path);
  const message = h(".stack.tight", words.placeTakenMessage, pathList(taken));
  const question = { title: words.placeTakenTitle, message, action: words.replace, danger: false };
  if (taken.length > 0 && !(await confirmed(question))) return;
  // Of several versions of one file, the newest is restored last, and so stays.
  for (const { id } of items.toReversed()) await post(`/trash/${id}/restore`);
  toast(words.restored({ count: items.length }));
}

/** @param {Item[]} items */
async function destroy(items) {
  const message = h(".stack.tight", pathList(items.map(({ path }) => path)), words.noUndo);
  if (!(await confirmed({ title: words.destroyTitle, message, action: words.destroy }))) return;
  for (const { id } of items) await remove(`/trash/${id}`);
}

async function emptyTrash() {
  const question = { title: words.emptyTrashTitle, message: words.noUndo, action: words.destroy };
  if (await confirmed(question)) await remove("/trash");
}
