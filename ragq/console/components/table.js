import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/**
 * On a phone each row becomes a block. There the "main" cell is its heading, "pick" and "actions"
 * stand beside that, and the other cells follow with their labels.
 * @template Row
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: Row) => Child} cell
 * @property {"main" | "number" | "actions" | "pick"} [kind]
 * @property {Child} [heading] Shown in place of the label, as for a box that picks every row.
 */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(Column<Row> | false)[]} columns
 */
export function table(rows, columns) {
  const shown = columns.filter((column) => column !== false);
  const headings = shown.map(({ label, kind, heading }) =>
    h(
      "th",
      { scope: "col", className: kind },
      heading ?? (kind === "actions" ? h("span.unseen", label) : label),
    ),
  );
  const cellsOf = (/** @type {Row} */ row) =>
    shown.map(({ label, kind, cell }) =>
      h("td", { className: kind, "data-label": label }, cell(row)),
    );
  const body = rows.map((row) => h("tr", cellsOf(row)));
  return h(".table", h("table", h("thead", h("tr", headings)), h("tbody", body)));
}
