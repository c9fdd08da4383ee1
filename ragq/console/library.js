import { call, download, encodePath, form, get, objectUrl, session } from "./api.js";
import { badge, button, dialog, field, filePicker, fill, h, link, live, pager, select, table, toast } from "./dom.js";
import { t } from "./words.js";

const PAGE = 50;
const BATCH = 20;

export async function collectionChoices() {
  const { collections } = await get("/collections");
  return [["", t("All collections")], ...collections.map(({ name }) => [name, name])];
}

export const placeOf = ({ page, section }) => [page && `${t("Page")} ${page}`, section].filter(Boolean).join(" · ");

export async function openFile(path, page) {
  if (!/\.pdf$/i.test(path)) return download(`/documents/${encodePath(path)}`, path.split("/").pop());
  const url = await objectUrl(`/documents/${encodePath(path)}`, "application/pdf");
  dialog(path, h("iframe", { src: `${url}#page=${page ?? 1}`, title: path }))
    .addEventListener("close", () => URL.revokeObjectURL(url));
}

async function showChunks({ path }) {
  const { chunks } = await get(`/documents/${encodePath(path)}/chunks`);
  const list = h("div");
  const go = (offset) => fill(list, pager(offset, PAGE, chunks.length, go), chunks.slice(offset, offset + PAGE).map((chunk) =>
    h(".card", h("small", placeOf(chunk)), h(".text", chunk.text.slice(chunk.section.length).trim()))));
  dialog(path, h("p", link("Open the file", () => openFile(path))), go(0));
}

function dropZone(upload) {
  const zone = h(".card.drop", h("p", t("Drop files here")), filePicker("Choose files", upload, true));
  zone.ondragover = (event) => (event.preventDefault(), zone.classList.add("over"));
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    upload([...event.dataTransfer.files]).catch((error) => toast(error.message));
  };
  return zone;
}

export async function library(collection = "") {
  const query = { collection, limit: PAGE };
  const go = (name) => (location.hash = `#/library/${encodeURIComponent(name)}`);
  const remove = async ({ path }) => {
    if (confirm(`${t("Move to the trash?")}\n${path}`)) await call("DELETE", `/documents/${encodePath(path)}`);
    await list.update();
  };
  const list = await live(() => get("/documents/list", query), ({ documents, total }) => [
    table(["Document", "Status", "Chunks", ""], documents.map((each) => [
      [h("button.link", { onclick: () => showChunks(each) }, each.path), each.error && h("p.note.bad", each.error), each.notes.map((note) => h("p.note", note))],
      badge(each.status),
      each.chunk_count,
      session.canEdit && h(".row", link("Delete", () => remove(each))),
    ]), "No documents yet."),
    pager(query.offset ?? 0, PAGE, total, (offset) => ((query.offset = offset), list.update())),
  ]);

  async function upload(files) {
    for (let at = 0; at < files.length; at += BATCH) {
      const { results } = await call("POST", "/documents/batch-upload", form({ collection, files: files.slice(at, at + BATCH) }));
      const refused = results.filter(({ message }) => message);
      if (refused.length) toast(refused.map(({ filename, message }) => `${filename}: ${message}`).join("\n"));
      await list.update();
    }
  }

  async function create() {
    const name = prompt(t("Name"));
    if (name) go((await call("POST", "/collections", { name })).name);
  }

  const which = select("collection", await collectionChoices(), collection);
  which.onchange = () => go(which.value);
  const status = select("status", [["", t("Any")], ...["ready", "indexing", "pending", "failed"].map((each) => [each, t(each)])]);
  status.onchange = () => (Object.assign(query, { status: status.value, offset: 0 }), list.update());
  return [
    h("h1", t("Library")),
    h(".row.fields", field("Collection", which), field("Status", status), session.canEdit && button("New collection", create)),
    session.canEdit && dropZone(upload),
    h(".card", list),
  ];
}
