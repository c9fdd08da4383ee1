// Choosing files, by a button or by dropping them.
import { h } from "../lib/dom.js";
import { button, whileBusy } from "./buttons.js";
import { icon } from "./icon.js";
import { words } from "./words.js";

/** @import { Look } from "./buttons.js" */
/**
 * @typedef {object} Chosen
 * @property {File} file
 * @property {string} path The file's name, after those of the chosen folders that it lies in.
 */
/** @typedef {(chosen: Chosen[]) => unknown} OnFiles */
/** @typedef {{accept?: string, multiple?: boolean, folder?: boolean}} Picking */

/**
 * Make a button that opens the browser's file chooser.
 * @param {string} label
 * @param {OnFiles} onFiles
 * @param {Picking & Look} [options]
 */
export function fileButton(label, onFiles, { accept, multiple, folder, ...look } = {}) {
  const onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    const chosen = files.map((file) => ({ file, path: file.webkitRelativePath || file.name }));
    return chosen.length > 0 && whileBusy(opener, () => onFiles(chosen));
  };
  const attributes = { accept, multiple, webkitdirectory: folder, onchange };
  const input = h("input", { type: "file", hidden: true, ...attributes });
  const opener = button(label, () => input.click(), look);
  return [opener, input];
}

/**
 * Make an area to drop files on, with buttons for those who cannot drag.
 * @param {string} hint
 * @param {OnFiles} onFiles
 * @param {Picking} [options] With `folder`, whole folders can be chosen too.
 */
export function fileDrop(hint, onFiles, { accept, multiple, folder } = {}) {
  const buttons = [
    fileButton(multiple ? words.chooseFiles : words.chooseFile, onFiles, { accept, multiple }),
    folder && fileButton(words.chooseFolder, onFiles, { folder }),
  ];
  const node = h(".file-drop", icon("upload"), h("p", hint), h(".row", buttons));
  return acceptDrops(node, (chosen) => onFiles(multiple ? chosen : chosen.slice(0, 1)));
}

/**
 * Let files and folders be dropped on an element. It has the class `dropping` while they hover.
 * @param {HTMLElement} node
 * @param {OnFiles} onFiles
 */
export function acceptDrops(node, onFiles) {
  node.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    node.classList.add("dropping");
  });
  node.addEventListener("dragleave", () => node.classList.remove("dropping"));
  node.addEventListener("drop", async (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    node.classList.remove("dropping");
    const isTakenByInnerArea = event.defaultPrevented;
    if (!items.length || isTakenByInnerArea) return;
    event.preventDefault();
    const chosen = (await Promise.all(items.map(filesOfItem))).flat();
    if (chosen.length) await onFiles(chosen);
  });
  return node;
}

/** @param {DataTransferItem} item */
function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry) return filesUnder(entry);
  const file = item.getAsFile();
  return file ? [{ file, path: file.name }] : [];
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  while (true) {
    /** @type {FileSystemEntry[]} A reader gives its entries a batch at a time. */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}
