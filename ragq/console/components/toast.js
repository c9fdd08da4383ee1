import { h } from "../lib/dom.js";
import { icon } from "./icon.js";

const SHOWN_MS = { good: 4000, bad: 10_000 };
const MOST_SHOWN = 3;

/** The shell puts this in the page at the start, so that screen readers announce what enters it. */
export const toasts = h(".toasts", { role: "status" });

/**
 * Show a short message for a few seconds.
 * @param {string} message
 * @param {{tone?: "good" | "bad"}} [options]
 */
export function toast(message, { tone = "good" } = {}) {
  const node = h(
    `.toast.${tone}`,
    icon(tone === "bad" ? "alert" : "done"),
    h("span.text", message),
  );
  // Only a failure is worth keeping beside a newer message.
  toasts.querySelector(".good")?.remove();
  placeToasts();
  toasts.append(node);
  if (toasts.childElementCount > MOST_SHOWN) toasts.firstElementChild?.remove();
  setTimeout(() => node.remove(), SHOWN_MS[tone]);
}

/** Keep the toasts in the topmost dialog, since all that is outside it is dimmed and inert. */
export function placeToasts() {
  const holder = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== holder) holder.append(toasts);
}
