// The dialog that adds or changes an intent. The server refuses one that could not work.

import { formDialog } from "../../../components/dialog.js";
import { checkbox, field, fieldset, select } from "../../../components/fields.js";
import { toast } from "../../../components/toast.js";
import { post, put } from "../../../lib/api.js";
import { collectionNames } from "../../../lib/collections.js";
import { h } from "../../../lib/dom.js";
import { common } from "../../../lib/words.js";
import { collectionsOf, flattened, KIND_NAMES, KNOWLEDGE, TOOL } from "./nodes.js";
import { words } from "./words.js";

/** @import { Choice } from "../../../components/fields.js" */
/** @import { Values } from "../../../components/form.js" */
/** @import { Node } from "./nodes.js" */

/**
 * @param {Node | undefined} node Without one, a new intent is added.
 * @param {Node[]} nodes The whole tree.
 * @param {() => unknown} onSaved
 */
export async function editIntent(node, nodes, onSaved) {
  /** @param {Values} values */
  async function onSubmit(values) {
    const body = bodyOf(values);
    // In a change, 0 stands for the default number of passages.
    if (node) await put(`/intent-tree/${node.id}`, { ...body, topK: body.topK ?? 0 });
    else await post("/intent-tree", body);
    await onSaved();
    toast(common.saved);
  }

  /** @type {Partial<Node>} */
  const old = node ?? {};
  const input = (/** @type {keyof Node} */ name, attributes = {}) =>
    h("input", { name, value: old[name], ...attributes });
  /** @type {Choice[]} */
  const kinds = KIND_NAMES.map((label, number) => [String(number), label]);
  const kind = select(kinds, { name: "kind", value: old.kind ?? KNOWLEDGE, onchange: followKind });
  const favoured = await collectionChoices(collectionsOf(old));
  const tool = field(words.toolName, input("mcpToolId"), words.toolHint);
  const examples = h("textarea", { name: "examples", rows: 5, value: old.examples?.join("\n") });
  const instructions = h("textarea", {
    name: "promptTemplate",
    rows: 3,
    value: old.promptTemplate,
  });

  function followKind() {
    tool.hidden = Number(kind.value) !== TOOL;
    favoured.hidden = ![KNOWLEDGE, TOOL].includes(Number(kind.value));
  }

  const title = node ? words.editTitle : words.add;
  formDialog(
    { title, action: common.save, wide: true, draft: `intent ${old.id ?? ""}`, onSubmit },
    h(
      ".columns",
      field(common.name, input("name", { required: true, maxLength: 255 })),
      field(words.code, input("intentCode", { required: true, maxLength: 255 }), words.codeHint),
    ),
    h(".columns", field(words.parent, parentChoice(node, nodes)), field(words.kind, kind)),
    tool,
    favoured,
    field(words.examples, examples, words.examplesHint),
    h(
      "details",
      h("summary", words.more),
      h(
        ".stack",
        field(words.description, input("description")),
        field(words.topK, input("topK", { type: "number", min: 1, max: 100, placeholder: "10" })),
        field(words.instructions, instructions),
      ),
    ),
    checkbox(words.enabled, { name: "enabled", checked: old.enabled ?? true }),
  );
  followKind(); // only now, since a draft may have changed the kind
}

/** @param {Values} values */
function bodyOf(values) {
  const lines = values.text("examples").split("\n");
  return {
    name: values.text("name"),
    intentCode: values.text("intentCode"),
    parentCode: values.text("parentCode"),
    kind: values.number("kind"),
    mcpToolId: values.text("mcpToolId").trim(),
    collectionNames: values.list("collectionNames"),
    kbId: "",
    examples: lines.map((line) => line.trim()).filter(Boolean),
    description: values.text("description"),
    topK: values.number("topK"),
    promptTemplate: values.text("promptTemplate"),
    enabled: values.isChecked("enabled"),
  };
}

/**
 * Offer every node as the parent, except this one and those under it.
 * @param {Node | undefined} node
 * @param {Node[]} nodes
 */
function parentChoice(node, nodes) {
  const ownBranch = new Set(flattened(node ? [node] : []).map(({ id }) => id));
  /** @type {Choice[]} */
  const choices = nodes
    .filter(({ id }) => !ownBranch.has(id))
    .map(({ intentCode, name, depth }) => [intentCode, "\u2003".repeat(depth) + name]);
  return select([["", words.noParent], ...choices], {
    name: "parentCode",
    value: node?.parentCode,
  });
}

/** @param {string[]} chosen These are offered even if they have been deleted since. */
async function collectionChoices(chosen) {
  const names = new Set([...(await collectionNames()), ...chosen]);
  const boxes = [...names].map((name) =>
    checkbox(name, { name: "collectionNames", value: name, checked: chosen.includes(name) }),
  );
  return fieldset(words.favoured, h(".row.collection-choices", boxes));
}
