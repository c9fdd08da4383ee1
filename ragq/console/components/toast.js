import { h } from "../lib/dom.js";
import { icon } from "./icon.js";

const SHOWN_MS = 4000;
const SHOWN_LONGER_MS = 10_000;
const MOST_SHOWN = 3;

/** The shell puts this in the page at the start, so that screen readers announce what enters it. */
export const toasts = h(".toasts", { role: "status" });

/**
 * Show a short message for a few seconds.
 * @param {string} message
 * @param {{tone?: "good" | "bad", action?: {label: string, run: () => unknown}}} [options]
 */
export function toast(message, { tone = "good", action } = {}) {
  const act = () => {
    node.remove();
    return action?.run();
  };
  const node = h(
    `.toast.${tone}`,
    icon(tone === "bad" ? "alert" : "done"),
    h("span.text", message),
    action && h("button", { type: "button", onclick: act }, action.label),
  );
  // Only a failure, or a chance to undo, is worth keeping beside a newer message.
  for (const older of toasts.querySelectorAll(".good:not(:has(button))")) older.remove();
  placeToasts();
  toasts.append(node);
  if (toasts.childElementCount > MOST_SHOWN) toasts.firstElementChild?.remove();
  setTimeout(() => node.remove(), action || tone === "bad" ? SHOWN_LONGER_MS : SHOWN_MS);
}

/** Keep the toasts in the topmost dialog, since all that is outside it is dimmed and inert. */
export function placeToasts() {
  const holder = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== holder) holder.append(toasts);
}
