// The library: one folder at a time, with search, uploads, and actions on what is picked.

import { button, iconButton, linkButton } from "../../components/buttons.js";
import { acceptDrops } from "../../components/file-drop.js";
import { filterSelect, searchBox } from "../../components/filters.js";
import { pageHeader } from "../../components/page.js";
import { notice } from "../../components/states.js";
import { writableCollections } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { can, session } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { breadcrumbs } from "./breadcrumbs.js";
import { createCollection, deleteCollection, isWritable } from "./collections.js";
import { listing } from "./listing.js";
import { collectionOf, lastStep } from "./paths.js";
import { syncControls } from "./sync.js";
import { askWhatToUpload, upload } from "./upload-dialog.js";
import { uploadPanel } from "./upload-panel.js";
import { statusNames, words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */

/** @type {import("../../lib/router.js").Screen} */
export default async function library(visit) {
  const folder = visit.query("folder");
  const writable = await writableCollections();
  const mayUpload = folder ? isWritable(folder, writable) : writable.length > 0;
  const startUpload = () => askWhatToUpload(folder, writable);
  const list = await listing(visit, folder, writable);
  const sync = syncControls(visit, collectionOf(folder), list.reload);
  const actions = [
    can("editor") && sync.button,
    folder ? folderActions(visit, folder, mayUpload) : topActions(visit),
    mayUpload && button(words.upload, startUpload, { kind: "primary", icon: "upload" }),
  ];
  const node = h(
    ".library.stack",
    folder && breadcrumbs(folder),
    pageHeader(lastStep(folder) || words.library, { hint: !folder && words.libraryHint, actions }),
    folder && can("editor") && !mayUpload && notice("info", words.readOnlyHint),
    can("editor") && uploadPanel(visit),
    sync.progress,
    filters(visit),
    list.nodes,
  );
  return mayUpload ? acceptDrops(node, (chosen) => upload(chosen, folder, writable)) : node;
}

/** @param {Visit} visit */
function topActions(visit) {
  const mayCreate = can("editor") && session.me?.collections === null;
  return [
    can("editor") && linkButton(words.trash, href("/trash"), { kind: "quiet" }),
    mayCreate && button(words.newCollection, () => createCollection(visit)),
  ];
}

/**
 * @param {Visit} visit
 * @param {string} folder
 * @param {boolean} mayChange
 */
function folderActions(visit, folder, mayChange) {
  const isCollection = !folder.includes("/");
  const remove = () => deleteCollection(visit, folder);
  return [
    isCollection && mayChange && iconButton("trash", words.deleteCollection, remove),
    linkButton(words.askAbout, href("/ask", { in: folder }), { icon: "chat" }),
  ];
}

/** @param {Visit} visit */
function filters(visit) {
  return h(
    ".row",
    searchBox(visit, words.searchByName),
    can("editor") &&
      filterSelect(visit, common.status, "status", [
        ["", words.anyStatus],
        ...Object.entries(statusNames),
      ]),
    filterSelect(visit, words.order, "order", [
      ["", words.byName],
      ["newest", words.newestFirst],
    ]),
  );
}
