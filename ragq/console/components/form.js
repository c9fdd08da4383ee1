import { fill, h } from "../lib/dom.js";
import { keepDraft } from "../lib/drafts.js";
import { ApiError, isAbort, messageOf } from "../lib/errors.js";
import { whileBusy } from "./buttons.js";
import { notice } from "./states.js";

/** @import { Child } from "../lib/dom.js" */

/** What a form held when it was sent, by the names of its controls. */
export class Values {
  /** @param {FormData} data */
  constructor(data) {
    this.data = data;
  }

  /** @param {string} name */
  text(name) {
    return String(this.data.get(name) ?? "");
  }

  /**
   * Give null for an empty control.
   * @param {string} name
   */
  number(name) {
    return this.text(name) === "" ? null : Number(this.text(name));
  }

  /** @param {string} name */
  isChecked(name) {
    return this.data.has(name);
  }

  /** @param {string} name */
  list(name) {
    return this.data.getAll(name).map(String);
  }
}

/**
 * @typedef {object} FormOptions
 * @property {(values: Values) => unknown} onSubmit What it throws is shown in the form.
 * @property {string} [draft] A name under which what is typed is kept until it has been sent.
 */

/**
 * Make a form. A failure is shown above its last child, which should hold the buttons.
 * @param {FormOptions} options
 * @param {Child[]} children
 */
export function form({ onSubmit, draft }, ...children) {
  const failure = h(".form-failure");
  const node = h("form.stack", children.slice(0, -1), failure, children.slice(-1));
  const kept = draft ? keepDraft(node, draft) : null;
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(node, async () => {
      fill(failure);
      try {
        await onSubmit(new Values(new FormData(node, event.submitter)));
        kept?.clear();
      } catch (error) {
        if (isAbort(error)) return;
        fill(failure, notice("bad", explained(error, node))).scrollIntoView({ block: "nearest" });
      }
    });
  });
  return node;
}

/**
 * Say what went wrong. A field at fault goes by its label, and not by its name in the API.
 * @param {unknown} error
 * @param {HTMLFormElement} node
 */
function explained(error, node) {
  if (!(error instanceof ApiError) || error.faults.length === 0) return messageOf(error);
  return error.faults.map(({ field, message }) => {
    const control = node.querySelector(
      `.field > [name="${CSS.escape(field.split(".")[0] ?? "")}"]`,
    );
    const label = control?.parentElement?.querySelector("label")?.textContent ?? field;
    return h("p", label && h("strong", label, " "), message);
  });
}
