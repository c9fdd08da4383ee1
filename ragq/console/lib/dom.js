// Making and changing elements. Text enters the page as text nodes, so it is never read as markup.

/**
 * Something to show. Empty values are left out, so `condition && element` is a valid child.
 * @typedef {Node | string | number | boolean | null | undefined | Children} Child
 */
/** @typedef {Child[]} Children */
/**
 * @typedef {{[K in keyof HTMLElementEventMap as `on${K}`]?: (event: HTMLElementEventMap[K]) => unknown}
 *   & Record<string, unknown>} Attributes
 */
/**
 * @template {string} S
 * @typedef {S extends `${infer Tag}.${string}` ? ElementFor<Tag>
 *   : S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement} ElementFor
 */

/**
 * Make an element, as in `h("a.button", { href }, "Open")`. With no tag it is a div.
 * @template {string} S
 * @param {S} selector A tag and classes.
 * @param {Attributes | Child} [first] Attributes and `on…` handlers, or the first child.
 * @param {Children} children
 * @returns {ElementFor<S>}
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length > 0) node.className = classes.join(" ");
  if (isAttributes(first)) {
    // Children come first, since a select takes its value from its options.
    fill(node, children);
    for (const [name, value] of Object.entries(first)) setAttribute(node, name, value);
  } else {
    fill(node, first, children);
  }
  return /** @type {ElementFor<S>} */ (node);
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} node
 * @param {Children} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...shown(children));
  return node;
}

/**
 * Replace an element's children, and give the keyboard's focus to the new twin of what had it.
 * @param {HTMLElement} node
 * @param {Children} children
 */
export function refill(node, ...children) {
  const focused = document.activeElement;
  if (!focused || focused === node || !node.contains(focused)) return fill(node, children);
  const twins = () =>
    [...node.querySelectorAll(focused.tagName)].filter((each) => nameOf(each) === nameOf(focused));
  const position = twins().indexOf(focused);
  fill(node, children);
  const twin = twins()[position];
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  return node;
}

let lastId = 0;

/** Give an id that no other element has. */
export function newId() {
  lastId += 1;
  return `id-${lastId}`;
}

/** @param {Element} element */
function nameOf(element) {
  return element.ariaLabel ?? element.getAttribute("name") ?? element.textContent;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function shown(child) {
  if (Array.isArray(child)) return child.flatMap(shown);
  if (typeof child === "number") return [String(child)];
  return child && child !== true ? [child] : [];
}

/**
 * @param {unknown} value
 * @returns {value is Attributes}
 */
function isAttributes(value) {
  return value?.constructor === Object;
}

/**
 * @param {HTMLElement} node
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(node, name, value) {
  if (value === undefined || value === null) return;
  const isReadOnlyProperty = name === "list" || name === "form";
  if (name.startsWith("on")) {
    node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
  } else if (name in node && !isReadOnlyProperty) {
    Reflect.set(node, name, value);
  } else {
    node.setAttribute(name, String(value));
  }
}
