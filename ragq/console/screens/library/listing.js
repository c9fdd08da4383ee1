// The table of a folder's folders and documents.
import { button, linkButton } from "../../components/buttons.js";
import { fileDrop } from "../../components/file-drop.js";
import { icon } from "../../components/icon.js";
import { live } from "../../components/live.js";
import { when } from "../../components/page.js";
import { pager, paging } from "../../components/pager.js";
import { empty, noMatch, notice } from "../../components/states.js";
import { table } from "../../components/table.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { can } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { isWritable } from "./collections.js";
import { deleteDocuments } from "./delete-documents.js";
import { downloadDocument } from "./original.js";
import { documentAddress, folderAddress, folderOf } from "./paths.js";
import { Selection } from "./selection.js";
import { statusBadge, troubleWith } from "./shelf.js";
import { upload } from "./upload-dialog.js";
import { uploader } from "./uploader.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */
/** @import { Folder, LibraryDocument, Shelf } from "./shelf.js" */
/** @typedef {Folder | LibraryDocument} Row */

const POLL_MS = 2000;

/**
 * @param {Visit} visit
 * @param {string} folder
 * @param {string[]} writable
 */
export async function listing(visit, folder, writable) {
  /** @type {Selection<Row>} */
  const selection = new Selection(
    ({ path }) => path,
    (picked) => actionsOn(picked, writable, () => list.reload()),
  );

  /** @returns {Promise<Shelf>} */
  const load = () =>
    get("/library", {
      ...paging(visit),
      folder,
      q: visit.query("q"),
      status: visit.query("status"),
      newest_first: visit.query("order") === "newest",
    });

  /** @param {Shelf} shelf */
  function draw({ folders, documents, total, by_status }) {
    const rows = [...folders, ...documents];
    const pickColumn = selection.column(rows);
    if (total === 0) return whenEmpty(visit, folder, writable);
    const hasFailures = can("editor") && visit.query("status") !== "failed" && by_status.failed;
    return [
      hasFailures ? failuresNotice(folder, hasFailures) : null,
      table(rows, [pickColumn, ...columns(folder, documents.length > 0)]),
      pager(visit, total),
    ];
  }

  const isBusy = (/** @type {Shelf} */ { by_status }) =>
    Boolean(by_status.pending || by_status.indexing);
  const list = await live(visit, load, draw, { every: POLL_MS, while: isBusy });
  uploader.addEventListener("saved", list.reload, { signal: visit.signal });
  return { nodes: [list, selection.bar], reload: list.reload };
}

/**
 * @param {Row} row
 * @returns {row is LibraryDocument}
 */
function isDocument(row) {
  return "status" in row;
}

/**
 * @param {string} folder
 * @param {boolean} hasDocuments
 * @returns {(import("../../components/table.js").Column<Row> | false)[]}
 */
function columns(folder, hasDocuments) {
  const size = (/** @type {Row} */ row) =>
    isDocument(row) ? fileSize(row.size) : words.documentCount({ count: row.document_count });
  return [
    { label: common.name, kind: "main", cell: (row) => nameCell(row, folder) },
    hasDocuments && { label: common.status, cell: (row) => isDocument(row) && statusBadge(row) },
    { label: words.size, kind: "number", cell: size },
    hasDocuments && {
      label: words.changed,
      cell: (row) => isDocument(row) && when(row.modified_at),
    },
  ];
}

/**
 * @param {Row} row
 * @param {string} folder
 */
function nameCell(row, folder) {
  if (!isDocument(row)) {
    return h(".entry.folder", icon("folder"), h("a", { href: folderAddress(row.path) }, row.name));
  }
  const trouble = troubleWith(row);
  const details = h(
    "div",
    h("a", { href: documentAddress(row.path) }, row.filename),
    folderOf(row.path) !== folder &&
      h("small", folderOf(row.path).slice(folder ? folder.length + 1 : 0)),
    trouble && h("small.trouble", trouble),
  );
  return h(".entry", icon("file"), details);
}

/**
 * @param {Visit} visit
 * @param {string} folder
 * @param {string[]} writable
 */
function whenEmpty(visit, folder, writable) {
  if (visit.query("q") || visit.query("status")) return noMatch();
  if (!isWritable(folder, writable)) {
    return empty("library", words.noDocuments, !can("editor") && words.noDocumentsHint);
  }
  const options = { multiple: true, folder: true };
  return fileDrop(words.dropHint, (chosen) => upload(chosen, folder, writable), options);
}

/**
 * @param {string} folder
 * @param {number} count
 */
function failuresNotice(folder, count) {
  const link = h("a", { href: href("/library", { folder, status: "failed" }) }, words.showThem);
  return notice("warn", words.needAttention({ count }), " ", link);
}

/**
 * @param {Row[]} picked
 * @param {string[]} writable
 * @param {() => unknown} reload
 */
function actionsOn(picked, writable, reload) {
  const paths = picked.map(({ path }) => path);
  // A whole collection is deleted from its own page.
  const mayDelete = paths.every((path) => path.includes("/") && isWritable(path, writable));
  const downloadAll = async () => {
    for (const path of paths) await downloadDocument(path);
  };
  const deleteAll = async () => (await deleteDocuments(paths)) && reload();
  return [
    linkButton(words.askAboutThese, href("/ask", { in: paths }), { small: true, icon: "chat" }),
    picked.every(isDocument) && button(common.download, downloadAll, { small: true }),
    mayDelete && button(common.delete, deleteAll, { small: true, kind: "danger" }),
  ];
}
