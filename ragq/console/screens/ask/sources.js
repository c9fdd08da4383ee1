// The passages under an answer, and the dialog that shows one in its document.
import { button, linkButton } from "../../components/buttons.js";
import { openDialog } from "../../components/dialog.js";
import { failing, loading, notice } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { hasCode } from "../../lib/errors.js";
import { documentText, loadView, showCitedPlace } from "../library/document-text.js";
import { downloadButton, hasPreview } from "../library/original.js";
import { documentAddress } from "../library/paths.js";
import { words as libraryWords } from "../library/words.js";
import { words } from "./words.js";

/** @import { Source } from "./conversation.js" */

const SHOWN_AT_FIRST = 4;

/** @param {Source[]} sources */
export function sourceCards(sources) {
  if (sources.length === 0) return null;
  const cards = sources.map(sourceCard);
  const grid = h(".source-cards", cards.slice(0, SHOWN_AT_FIRST));
  const showAll = () => {
    fill(grid, cards);
    cards[SHOWN_AT_FIRST]?.focus();
    more.remove();
  };
  const label = words.allSources({ count: sources.length });
  const more = button(label, showAll, { kind: "quiet", small: true });
  return [h("h2.sources-title", words.sources), grid, sources.length > SHOWN_AT_FIRST && more];
}

/** @param {Source} source */
export function sourceName({ docName, page }) {
  return page ? `${docName} · ${libraryWords.page({ number: page })}` : docName;
}

/** @param {Source} source */
export async function openSource(source) {
  const body = h(".stack", loading());
  openDialog(sourceName(source), body, { wide: true });
  if (!source.path) return fill(body, quotation(source));

  async function draw() {
    const place = { path: source.path, chunk_id: source.chunkId, excerpt: source.excerpt };
    try {
      const view = await loadView(place);
      const changed = [notice("warn", libraryWords.passageChanged), quotation(source)];
      fill(body, !view.is_found && changed, documentText(view, place), footer(source));
      showCitedPlace(body);
    } catch (error) {
      const isGone = hasCode(error, "FILE_NOT_FOUND");
      fill(body, isGone ? notice("warn", libraryWords.gone) : failing(error, draw));
      body.append(quotation(source));
    }
  }

  return draw();
}

/** @param {Source} source */
function sourceCard(source) {
  const heading = source.section.split(" > ").at(-1);
  return h(
    "button.source-card",
    { type: "button", onclick: () => openSource(source) },
    h("span.source-name", h("span.citation", source.index), h("strong", sourceName(source))),
    h("span.source-excerpt", heading && h("b", `${heading} · `), withoutBars(source.excerpt)),
  );
}

/**
 * Turn the rows of a table into running text, for a glimpse of a few lines.
 * @param {string} text
 */
function withoutBars(text) {
  return text.replace(/^\| (.*) \|$/gm, (_, cells) => `${cells.replaceAll(" | ", ", ")};`);
}

/** @param {Source} source */
function quotation(source) {
  return h("blockquote.text", source.excerpt);
}

/** @param {Source} source */
function footer({ path, page, chunkId }) {
  const original = documentAddress(path, { chunk: chunkId, show: "original", at: page });
  return h(
    ".dialog-footer.row.end",
    downloadButton(path),
    hasPreview(path) && linkButton(libraryWords.original, original),
    linkButton(libraryWords.openInLibrary, documentAddress(path, { chunk: chunkId })),
  );
}
