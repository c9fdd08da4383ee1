// Back returns to where a page was scrolled to. The browser's own attempt comes too early, before
// the screen has been drawn.

/** @type {Map<string, number>} By the key that each entry of the history is given. */
const positions = new Map();

history.scrollRestoration = "manual";
addEventListener("scroll", remember);
// A scroll is reported a frame late, which can be after a link has been followed.
addEventListener("click", remember, { capture: true });

function remember() {
  if (!history.state) history.replaceState(String(Math.random()), "");
  positions.set(history.state, scrollY);
}

/** Give where the present entry of the history was last scrolled to, if it has been seen before. */
export function rememberedScroll() {
  return positions.get(history.state);
}
