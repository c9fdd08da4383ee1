import { button } from "../../components/buttons.js";
import { notice } from "../../components/states.js";
import { progressBar } from "../../components/task-progress.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { words } from "./words.js";

/**
 * Say what it means that there is no chat model, and offer the user what they can do about it.
 * @param {import("./health.js").Report} report
 * @param {() => unknown} onChange
 */
export function modelAdvice({ health, setup }, onChange) {
  const { status, model, server, remedy } = health.ollama;
  const advice = (/** @type {import("../../lib/dom.js").Child[]} */ ...steps) =>
    h(".stack.tight", h("p", words.withoutModel), steps);
  if (!setup) return advice();
  if (server === "openai") return advice(h("p", remedy));
  if (status === "down") return advice(h("p", words.startOllama));

  const { is_running, completed, total, error } = setup.download;
  if (is_running) {
    const sizes = total > 0 && `${fileSize(completed)} / ${fileSize(total)}`;
    return progressBar(words.downloading({ model }), total ? completed / total : 0, sizes);
  }
  const start = async () => {
    await post("/setup/model");
    await onChange();
  };
  return advice(
    error && notice("bad", error),
    h(".row", button(words.downloadModel({ model }), start, { icon: "download" })),
    h("small", words.downloadHint),
  );
}
