// Picking rows of a table, and the bar of things to do with them.
import { button, iconButton } from "../../components/buttons.js";
import { h, refill } from "../../lib/dom.js";
import { words } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */

/**
 * @template {{path: string}} Row
 */
export class Selection {
  bar = h(".selection-bar.row");
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {Map<Row, HTMLInputElement>} The rows on show, each with its box. */
  #boxes = new Map();
  #boxForAll = h("input", { type: "checkbox", "aria-label": words.pickAll });
  #keyOf;
  #actionsFor;

  /**
   * @param {(row: Row) => string} keyOf
   * @param {(picked: Row[]) => Child} actionsFor
   */
  constructor(keyOf, actionsFor) {
    this.#keyOf = keyOf;
    this.#actionsFor = actionsFor;
    this.#boxForAll.addEventListener("change", () => this.#pickAll(this.#boxForAll.checked));
  }

  /**
   * Give the table's column for these rows. Rows that are no longer on show are no longer picked.
   * @param {Row[]} rows
   * @returns {import("../../components/table.js").Column<Row>}
   */
  column(rows) {
    this.#boxes = new Map(rows.map((row) => [row, this.#box(row)]));
    this.#update();
    const cell = (/** @type {Row} */ row) => this.#boxes.get(row);
    return { label: words.pickAll, kind: "pick", heading: this.#boxForAll, cell };
  }

  /** @param {Row} row */
  #box(row) {
    return h("input", {
      type: "checkbox",
      checked: this.#keys.has(this.#keyOf(row)),
      "aria-label": words.pick({ name: row.path }),
      onchange: () => this.#update(),
    });
  }

  /** @param {boolean} checked */
  #pickAll(checked) {
    for (const box of this.#boxes.values()) box.checked = checked;
    this.#update();
  }

  #update() {
    const picked = [...this.#boxes].filter(([, box]) => box.checked).map(([row]) => row);
    const areAllPicked = picked.length === this.#boxes.size;
    this.#keys = new Set(picked.map(this.#keyOf));
    this.#boxForAll.checked = picked.length > 0 && areAllPicked;
    this.#boxForAll.indeterminate = picked.length > 0 && !areAllPicked;
    const small = /** @type {const} */ ({ kind: "quiet", small: true });
    refill(
      this.bar,
      picked.length > 0 && [
        iconButton("close", words.pickNone, () => this.#pickAll(false), small),
        h("strong", words.picked({ count: picked.length })),
        !areAllPicked && button(words.pickAll, () => this.#pickAll(true), small),
        h(".grow"),
        h(".row", this.#actionsFor(picked)),
      ],
    );
  }
}
