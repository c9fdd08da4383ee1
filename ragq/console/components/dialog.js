import { h, newId } from "../lib/dom.js";
import { common } from "../lib/words.js";
import { button, iconButton, submitButton } from "./buttons.js";
import { form } from "./form.js";
import { placeToasts } from "./toast.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { FormOptions } from "./form.js" */

/**
 * Open a modal dialog. Escape closes it, and so does going to another screen.
 * @param {string} title
 * @param {Child} content
 * @param {{wide?: boolean}} [options]
 */
export function openDialog(title, content, { wide = false } = {}) {
  const heading = h("h2.grow", { id: newId() }, title);
  const close = iconButton("close", common.close, () => node.close());
  const body = h(".dialog-body.stack", content);
  const node = h("dialog", { "aria-labelledby": heading.id }, h(".dialog-top", heading, close));
  node.classList.toggle("wide", wide);
  node.append(body);
  node.addEventListener("close", () => {
    node.remove();
    placeToasts();
  });
  document.body.append(node);
  node.showModal();
  const first = body.querySelector("[autofocus]") ?? body.querySelector("input, textarea, select");
  if (first instanceof HTMLElement) first.focus();
  return node;
}

/**
 * Ask before doing something, and say whether the user agreed.
 * @param {{title: string, message?: Child, action: string, danger?: boolean}} question
 *   `action` labels the button that agrees. It is red unless `danger` is false.
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, message, action, danger = true }) {
  const cancel = button(common.cancel, () => node.close());
  cancel.autofocus = true;
  const agree = button(action, () => node.close("yes"), { kind: danger ? "danger" : "primary" });
  const node = openDialog(title, [h(".text", message), h(".row.end", cancel, agree)]);
  return new Promise((resolve) => {
    node.addEventListener("close", () => resolve(node.returnValue === "yes"));
  });
}

/**
 * Open a dialog with a form. It closes once `onSubmit` has succeeded.
 * @param {FormOptions & {title: string, action: string, wide?: boolean}} options
 * @param {Child[]} fields
 */
export function formDialog({ title, action, wide, draft, onSubmit }, ...fields) {
  /** @type {FormOptions["onSubmit"]} */
  const submitAndClose = async (values) => {
    await onSubmit(values);
    node.close();
  };
  const cancel = button(common.cancel, () => node.close());
  const buttons = h(".row.end", cancel, submitButton(action));
  const node = openDialog(title, form({ draft, onSubmit: submitAndClose }, fields, buttons), {
    wide,
  });
  return node;
}
