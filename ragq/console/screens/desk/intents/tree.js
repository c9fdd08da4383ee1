// The intent tree, and a box to try a question against it.
import { badge } from "../../../components/badge.js";
import { button, iconButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { fileButton } from "../../../components/file-drop.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { toast } from "../../../components/toast.js";
import { post, remove } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { download } from "../../../lib/files.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { editIntent } from "./editor.js";
import { collectionsOf, flattened, KIND_NAMES, KNOWLEDGE, loadNodes, TOOL } from "./nodes.js";
import { trial } from "./trial.js";
import { words } from "./words.js";

/** @import { Node } from "./nodes.js" */

const PAGE_SIZE = 100;

/** @type {import("../../../lib/router.js").Screen} */
export default async function tree(visit) {
  /** @type {Node[]} */
  let nodes = [];

  /** @param {Node} [node] */
  const edit = (node) => editIntent(node, nodes, list.reload);

  /** @param {Node} node */
  async function deleteNode({ id, name, children }) {
    const count = flattened(children).length;
    const message = count ? words.deleteBranchWarning({ count }) : words.deleteWarning;
    const title = words.deleteTitle({ name });
    if (!(await confirmed({ title, message, action: common.delete }))) return;
    await remove(`/intent-tree/${id}`).finally(list.reload);
    toast(words.deleted);
  }

  /** @type {import("../../../components/file-drop.js").OnFiles} */
  async function importFile([chosen]) {
    if (!chosen) return;
    const message = words.replaceWarning({ file: chosen.path });
    const question = { title: words.replaceTitle, message, action: words.replace };
    if (nodes.length > 0 && !(await confirmed(question))) return;
    const count = await post("/intent-tree/import", chosen.file);
    await list.reload();
    toast(words.imported({ count }));
  }

  const rowButtons = (/** @type {Node} */ node) => [
    iconButton("edit", words.editNamed({ name: node.name }), () => edit(node), { small: true }),
    iconButton("trash", words.deleteNamed({ name: node.name }), () => deleteNode(node), {
      small: true,
    }),
  ];

  /** @type {import("../../../components/live.js").Live} */
  const list = await live(visit, loadNodes, (loaded) => {
    nodes = loaded;
    if (nodes.length === 0) return empty("tree", words.none, words.noneHint);
    const { offset, limit } = paging(visit, PAGE_SIZE);
    return [
      table(nodes.slice(offset, offset + limit), [
        { label: words.intent, kind: "main", cell: indentedName },
        { label: words.kind, cell: (node) => isLeaf(node) && destination(node) },
        {
          label: words.examples,
          kind: "number",
          cell: (node) => isLeaf(node) && node.examples.length,
        },
        { label: common.actions, kind: "actions", cell: rowButtons },
      ]),
      pager(visit, nodes.length, PAGE_SIZE),
    ];
  });

  const actions = [
    fileButton(words.import, importFile, { accept: ".yaml,.yml", icon: "upload" }),
    button(words.export, () => download("/intent-tree/export"), { icon: "download" }),
    button(words.add, () => edit(), { kind: "primary", icon: "add" }),
  ];
  return [pageHeader(menuWords.intents, { hint: words.hint, actions }), trial(() => nodes), list];
}

const isLeaf = (/** @type {Node} */ node) => node.children.length === 0;

/** @param {Node} node */
function indentedName(node) {
  return h(
    ".intent-name",
    { style: `--depth: ${node.depth}` },
    h(".row", h(isLeaf(node) ? "span" : "strong", node.name), !node.isInUse && badge(words.off)),
    h("small", node.intentCode),
  );
}

/** @param {Node} node */
function destination(node) {
  const detail = { [KNOWLEDGE]: collectionsOf(node).join(", "), [TOOL]: node.mcpToolId }[node.kind];
  return [KIND_NAMES[node.kind], detail && h("span.quiet", ` · ${detail}`)];
}
