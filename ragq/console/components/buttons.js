import { fill, h } from "../lib/dom.js";
import { copyText } from "../lib/files.js";
import { common } from "../lib/words.js";
import { icon } from "./icon.js";
import { toast } from "./toast.js";

/** @import { IconName } from "./icon.js" */
/**
 * @typedef {object} Look
 * @property {"primary" | "danger" | "quiet"} [kind]
 * @property {IconName} [icon]
 * @property {boolean} [small]
 * @property {boolean} [disabled]
 */

/**
 * Make a button. It ignores clicks while its action runs, and a failure becomes a toast.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Look} [look]
 */
export function button(label, action, look = {}) {
  const node = h("button", { type: "button", disabled: look.disabled });
  node.addEventListener("click", () => whileBusy(node, action));
  return dressed(node, label, look);
}

/**
 * Make a button that shows only an icon. The label is its tooltip and its spoken name.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Look} [look]
 */
export function iconButton(name, label, action, look = {}) {
  const node = button("", action, { kind: "quiet", ...look, icon: name });
  node.classList.add("icon-only");
  return Object.assign(node, { title: label, ariaLabel: label });
}

/**
 * Make a link that looks like a button.
 * @param {string} label
 * @param {string} href
 * @param {Look} [look]
 */
export function linkButton(label, href, look = {}) {
  return dressed(h("a", { href }), label, look);
}

/**
 * @param {string} label
 * @param {Look} [look]
 */
export function submitButton(label, look = {}) {
  const node = h("button", { type: "submit", disabled: look.disabled });
  return dressed(node, label, { kind: "primary", ...look });
}

/** @param {string} text */
export function copyButton(text) {
  const copy = async () => {
    await copyText(text);
    toast(common.copied);
  };
  return iconButton("copy", common.copy, copy, { small: true });
}

/**
 * Run an action unless the element is busy with one. Disabling it would drop the keyboard's focus.
 * @param {HTMLElement} node
 * @param {() => unknown} action
 */
export async function whileBusy(node, action) {
  if (node.classList.contains("busy")) return;
  node.classList.add("busy");
  try {
    await action();
  } finally {
    node.classList.remove("busy");
  }
}

/**
 * @template {HTMLElement} E
 * @param {E} node
 * @param {string} label
 * @param {Look} look
 */
function dressed(node, label, look) {
  node.classList.add("button", look.kind ?? "plain");
  node.classList.toggle("small", look.small === true);
  return fill(node, look.icon && icon(look.icon), label);
}
