// Building blocks. Text only ever enters the page as text nodes.
import { t } from "./words.js";

export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("aria-")) value && node.setAttribute(name, value);
      else node[name] = name.startsWith("on") ? reported(value) : value;
    }
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

let toastTimer;
export function toast(message) {
  const box = document.getElementById("toast");
  (document.querySelector("dialog[open]") ?? document.body).append(fill(box, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), 7000);
}

export const reported = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message);
  }
};

export const button = (label, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, t(label));
export const link = (label, onclick) => button(label, onclick, ".link");
export const submit = (label) => h("button.primary", t(label));
export const field = (label, control) => h("label.field", h("span", t(label)), control);
export const empty = (text) => h("p.empty", t(text));
export const when = (time) => h("time", time.replace("T", " ").slice(0, 16));
export const refresh = () => dispatchEvent(new Event("hashchange"));

const TONES = { ready: "good", completed: "good", success: "good", failed: "bad", down: "bad" };
export const badge = (status) => h(`span.badge.${TONES[status] ?? "warn"}`, t(status));

export function select(name, options, value = "") {
  return h("select", { name }, options.map(([key, label]) => h("option", { value: key, selected: key === value }, label)));
}

export function formOf(action, ...children) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const button = event.submitter ?? {};
    button.disabled = true;
    await Promise.resolve(action(new FormData(event.target))).finally(() => (button.disabled = false));
  };
  return h("form", { onsubmit }, children);
}

export function table(columns, rows, emptyText = "Nothing yet.") {
  if (!rows.length) return empty(emptyText);
  const head = h("tr", columns.map((name) => h("th", t(name))));
  return h(".scroll", h("table", head, rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))));
}

export function pager(offset, size, total, go) {
  return total > size && h(".row",
    h("small.grow", `${offset + 1}–${Math.min(offset + size, total)} / ${total}`),
    offset > 0 && button("Previous", () => go(offset - size)),
    offset + size < total && button("Next", () => go(offset + size)));
}

export function dialog(title, ...children) {
  const onclose = () => {
    document.body.append(document.getElementById("toast"));
    box.remove();
  };
  const box = h("dialog", { onclose, "aria-label": title },
    h(".row", h("h2.grow", title), button("Close", () => box.close())), children);
  document.body.append(box);
  box.showModal();
  return box;
}

export function filePicker(label, onFiles, multiple = false) {
  const onchange = async () => {
    const files = [...input.files];
    input.value = "";
    await onFiles(files);
  };
  const input = h("input", { type: "file", hidden: true, multiple, onchange });
  return [input, button(label, () => input.click())];
}

export const showProgress = (node) => (task) =>
  fill(node, h("progress", { max: 100, value: task.progress }), " ", h("small", t(task.stage)));

// Redraws only on a change, so that the keyboard's focus stays where it is.
export function live(load, draw) {
  const node = h("div");
  let shown;
  node.update = async () => {
    const data = await load();
    if (shown !== (shown = JSON.stringify(data))) fill(node, draw(data));
    return node;
  };
  const timer = setInterval(() => {
    if (shown && !node.isConnected) clearInterval(timer);
    else if (!document.hidden) node.update().catch(() => {});
  }, 1000);
  return node.update();
}
