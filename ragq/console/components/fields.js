// Labelled controls. The controls themselves are plain elements, such as h("input", { name }).
import { h, newId } from "../lib/dom.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @typedef {[value: string, label: string]} Choice */

/**
 * Put a label above a control, and a hint below it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  control.id ||= newId();
  const help = hint ? h("small", { id: newId() }, hint) : null;
  if (help) control.setAttribute("aria-describedby", help.id);
  return h(".field", h("label", { htmlFor: control.id }, label), control, help);
}

/**
 * @param {Choice[]} choices
 * @param {Attributes} [attributes] Such as `name`, `value` and `onchange`.
 */
export function select(choices, attributes = {}) {
  const options = choices.map(([value, label]) => h("option", { value }, label));
  return h("select", attributes, options);
}

/**
 * Make a checkbox with its label, or a radio button when given `type: "radio"`.
 * @param {Child} label
 * @param {Attributes} [attributes] Such as `name`, `value`, `checked` and `onchange`.
 */
export function checkbox(label, attributes = {}) {
  return h("label.choice", h("input", { type: "checkbox", ...attributes }), h("span", label));
}

/**
 * @param {string} legend
 * @param {Child[]} children
 */
export function fieldset(legend, ...children) {
  return h("fieldset", h("legend", legend), children);
}
