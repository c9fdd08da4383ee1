import { call, download, get } from "./api.js";
import { badge, button, dialog, field, filePicker, fill, formOf, h, link, refresh, select, submit, table } from "./dom.js";
import { t } from "./words.js";

const KINDS = ["Knowledge", "Small talk", "Tool"];
const flatten = (trees, depth = 0) => trees.flatMap((tree) => [{ ...tree, depth }, ...flatten(tree.children, depth + 1)]);

function edit(nodes, node = { examples: [], collectionNames: [], enabled: true, kind: 0 }) {
  const input = (label, name, required = false) => field(label, h("input", { name, required, value: node[name] ?? "" }));
  const list = (text, separator) => text.split(separator).map((each) => each.trim()).filter(Boolean);
  const save = async (fields) => {
    const body = {
      ...Object.fromEntries(fields),
      kind: Number(fields.get("kind")),
      enabled: fields.has("enabled"),
      examples: list(fields.get("examples"), "\n"),
      collectionNames: list(fields.get("collectionNames"), /[,，]/),
    };
    await (node.id ? call("PUT", `/intent-tree/${node.id}`, body) : call("POST", "/intent-tree", body));
    refresh();
  };
  const parents = [["", t("none")], ...nodes.filter(({ id }) => id !== node.id).map((each) => [each.intentCode, each.name])];
  dialog(t("Intent"), formOf(save,
    h(".row.fields", input("Code", "intentCode", true), input("Name", "name", true),
      field("Parent", select("parentCode", parents, node.parentCode)),
      field("Kind", select("kind", KINDS.map((label, kind) => [kind, t(label)]), node.kind))),
    input("Description", "description"),
    field("Examples, one a line", h("textarea", { name: "examples", rows: 6, value: node.examples.join("\n") })),
    h(".row.fields", input("Favoured collections", "collectionNames"), input("Tool", "mcpToolId")),
    h(".row", submit("Save"), h("label.choice", h("input", { type: "checkbox", name: "enabled", checked: node.enabled }), t("Enabled")))));
}

export async function intents() {
  const nodes = flatten(await get("/intent-tree/trees"));
  const outcome = h("div");
  const tryIt = async (fields) => {
    const found = await get("/rag/eval", { question: fields.get("question") });
    fill(outcome, table(["Question", "Intent", "Documents"], found.subIntents.map((part, at) =>
      [part, found.intentLeafIds[at] ?? t("none"), !at && found.retrievedDocIds.slice(0, 3).join(", ")])));
  };
  const load = async ([file]) => {
    if (!nodes.length || confirm(t("Replace the whole tree?"))) await call("POST", "/intent-tree/import", file).then(refresh);
  };
  const remove = (node) => async () => {
    if (confirm(`${t("Delete this and all under it?")}\n${node.name}`)) await call("DELETE", `/intent-tree/${node.id}`).then(refresh);
  };
  const rows = nodes.map((node) => [
    [h("span.text", "\u2003".repeat(node.depth) + node.name), " ", h("small", node.intentCode), !node.enabled && badge("off")],
    !node.children.length && t(KINDS[node.kind]),
    node.examples.length || "",
    h(".row", link("Edit", () => edit(nodes, node)), link("Delete", remove(node))),
  ]);
  return [
    h("h1", t("Intents")),
    h(".card", formOf(tryIt, h(".row",
      h("input.grow", { name: "question", required: true, placeholder: t("Try a question"), "aria-label": t("Question") }), submit("Try"))), outcome),
    h(".row", button("New intent", () => edit(nodes)), filePicker("Import YAML", load),
      button("Export YAML", () => download("/intent-tree/export", "intents.yaml"))),
    h(".card", table(["Intent", "Kind", "Examples", ""], rows, "No intents. Everything works without them.")),
  ];
}
