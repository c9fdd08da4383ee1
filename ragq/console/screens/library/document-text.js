// What was read of a document, with any cited passage marked.
import { button } from "../../components/buttons.js";
import { prose } from "../../components/prose.js";
import { post } from "../../lib/api.js";
import { fill, h, refill } from "../../lib/dom.js";
import { words } from "./words.js";

/** @typedef {{path: string, chunk_id?: string, excerpt?: string}} Place */
/** @typedef {{page: number | null, section: string, html: string, is_cited: boolean}} Chunk */
/**
 * @typedef {object} View
 * @property {import("./shelf.js").LibraryDocument} document
 * @property {Chunk[]} chunks
 * @property {number} offset
 * @property {boolean} is_found
 */

const CHUNKS_AT_A_TIME = 30;

/**
 * @param {Place} place
 * @param {{offset?: number, limit?: number}} [span] By default, the chunks around the place.
 * @returns {Promise<View>}
 */
export function loadView(place, span) {
  return post("/library/view", { ...place, limit: CHUNKS_AT_A_TIME, ...span });
}

/**
 * Show a view's chunks, with buttons that fetch those before and after them.
 * @param {View} view
 * @param {Place} place
 */
export function documentText(view, place) {
  let { chunks, offset } = view;
  const [before, text, after] = [h(".row"), h("div"), h(".row")];

  async function showEarlier() {
    const limit = Math.min(offset, CHUNKS_AT_A_TIME);
    const earlier = await loadView(place, { offset: offset - limit, limit });
    chunks = [...earlier.chunks, ...chunks];
    offset = earlier.offset;
    draw();
    text.children[earlier.chunks.length]?.scrollIntoView({ block: "center" });
  }

  async function showLater() {
    const later = await loadView(place, { offset: offset + chunks.length });
    chunks = [...chunks, ...later.chunks];
    draw();
  }

  function draw() {
    const hasLater = offset + chunks.length < view.document.chunk_count;
    refill(before, offset > 0 && button(words.showEarlier, showEarlier, { small: true }));
    fill(
      text,
      chunks.map((chunk, position) => chunkView(chunk, chunks[position - 1])),
    );
    refill(after, hasLater && button(words.showLater, showLater, { small: true }));
  }

  draw();
  return h(".document-text.stack", before, text, after);
}

/**
 * Scroll to the start of the marked passage, if there is one.
 * @param {HTMLElement} container
 */
export function showCitedPlace(container) {
  // The header of a table is marked too, and may be far above the row that matters.
  const mark =
    container.querySelector(".cited :not(th) > mark") ?? container.querySelector(".cited");
  mark?.scrollIntoView({ block: "center" });
}

/**
 * @param {Chunk} chunk
 * @param {Chunk} [previous]
 */
function chunkView({ page, section, html, is_cited }, previous) {
  const steps = section.split(" > ");
  const heading = [steps.length > 1 && h("small", steps.slice(0, -1).join(" › ")), steps.at(-1)];
  return h(
    is_cited ? "section.cited" : "section",
    page !== null && page !== previous?.page && h("p.page-mark", words.page({ number: page })),
    section && section !== previous?.section && h("h2", heading),
    prose(html),
  );
}
