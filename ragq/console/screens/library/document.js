// One document: its state, what was read of it, and its original.

import { button, iconButton, linkButton } from "../../components/buttons.js";
import { live } from "../../components/live.js";
import { pageHeader, when } from "../../components/page.js";
import { empty, notice } from "../../components/states.js";
import { tabs } from "../../components/tabs.js";
import { post } from "../../lib/api.js";
import { writableCollections } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { can } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { breadcrumbs } from "./breadcrumbs.js";
import { isWritable } from "./collections.js";
import { deleteDocuments, pathList } from "./delete-documents.js";
import { documentText, loadView, showCitedPlace } from "./document-text.js";
import { downloadButton, hasPreview, preview } from "./original.js";
import { documentAddress, folderAddress, folderOf } from "./paths.js";
import { isUnderWay, statusBadge, troubleWith } from "./shelf.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */
/** @import { View } from "./document-text.js" */
/** @import { LibraryDocument } from "./shelf.js" */

const POLL_MS = 2000;

/** @type {import("../../lib/router.js").Screen} */
export default async function documentScreen(visit) {
  const path = visit.query("path");
  const place = { path, chunk_id: visit.query("chunk") };
  const showsOriginal = visit.query("show") === "original" && hasPreview(path);
  const [writable, original] = await Promise.all([
    writableCollections(),
    showsOriginal && preview(path, visit.query("at"), visit.signal),
  ]);

  /** @param {View} view */
  const draw = (view) => [
    header(visit, view.document, isWritable(path, writable)),
    notices(visit, view.document),
    place.chunk_id && !view.is_found && notice("warn", words.passageChanged),
    hasPreview(path) && viewTabs(visit, showsOriginal),
    original || textCard(view, place),
  ];
  const whileBeingRead = {
    every: POLL_MS,
    while: (/** @type {View} */ view) => isUnderWay(view.document),
  };
  const node = await live(visit, () => loadView(place), draw, whileBeingRead);
  visit.onShown(() => showCitedPlace(node));
  return [breadcrumbs(path), node];
}

/**
 * @param {Visit} visit
 * @param {LibraryDocument} document
 * @param {boolean} mayChange
 */
function header(visit, document, mayChange) {
  const { path, filename, size, chunk_count: count, modified_at } = document;
  const remove = async () => {
    if (await deleteDocuments([path])) visit.go(folderAddress(folderOf(path)), { replace: true });
  };
  const facts = [`${fileSize(size)} · ${words.passageCount({ count })} · `, when(modified_at)];
  return pageHeader(filename, {
    hint: h(".row", statusBadge(document), h("span", facts)),
    actions: [
      mayChange && iconButton("trash", common.delete, remove),
      downloadButton(path),
      count > 0 &&
        linkButton(words.askAbout, href("/ask", { in: path }), { kind: "primary", icon: "chat" }),
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {LibraryDocument} document
 */
function notices(visit, document) {
  const dismiss = async () => {
    await post("/library/dismiss", { paths: [document.path] });
    visit.reload();
  };
  const mayDismiss = document.failed_replacement && can("editor");
  const trouble = troubleWith(document);
  const keep = h(".row", mayDismiss && button(words.keepEarlier, dismiss, { small: true }));
  return [
    trouble && notice("bad", h(".stack.tight", trouble, keep)),
    document.notes.length > 0 && notice("warn", words.notRead, pathList(document.notes)),
  ];
}

/**
 * @param {Visit} visit
 * @param {boolean} showsOriginal
 */
function viewTabs(visit, showsOriginal) {
  const place = { chunk: visit.query("chunk"), at: visit.query("at") };
  const address = (/** @type {string} */ show) =>
    documentAddress(visit.query("path"), { ...place, show });
  return tabs(words.views, [
    { label: words.whatWasRead, href: address(""), isCurrent: !showsOriginal },
    { label: words.original, href: address("original"), isCurrent: showsOriginal },
  ]);
}

/**
 * @param {View} view
 * @param {import("./document-text.js").Place} place
 */
function textCard(view, place) {
  if (view.chunks.length > 0) return h(".card", documentText(view, place));
  return isUnderWay(view.document) ? empty("clock", words.beingRead) : empty("file", words.noText);
}
