import { fill, h, refill } from "../lib/dom.js";
import { isAbort, messageOf } from "../lib/errors.js";
import { failing, notice } from "./states.js";
import { words } from "./words.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Visit } from "../lib/router.js" */
/** @typedef {HTMLElement & {reload: () => Promise<void>}} Live */

/**
 * Make a region that loads data and draws it.
 *
 * It loads again when the address's query changes, when `reload` is called, and on a timer if
 * `every` is given. It is redrawn only if the data has changed, and it keeps the keyboard's focus.
 * @template Data
 * @param {Visit} visit
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {{every?: number, while?: (data: Data) => boolean}} [options] `every` is in milliseconds,
 *   and `while` limits the timer to when the data says that something is under way.
 * @returns {Promise<Live>}
 */
export async function live(visit, load, draw, options = {}) {
  let data = await load();
  let shown = JSON.stringify(data);
  let latestTurn = 0;
  const warning = h("div");
  const content = h(".stack", draw(data));

  /** @param {boolean} isNewQuery If so, what is shown would be wrong, and not only old. */
  async function update(isNewQuery) {
    latestTurn += 1;
    const turn = latestTurn;
    try {
      const loaded = await load();
      if (turn !== latestTurn || visit.signal.aborted) return;
      data = loaded;
      fill(warning);
      const text = JSON.stringify(data);
      if (isNewQuery || text !== shown) refill(content, draw(data));
      shown = text;
    } catch (error) {
      if (turn !== latestTurn || isAbort(error)) return;
      if (isNewQuery || !shown) {
        shown = "";
        fill(content, failing(error, reload));
      } else {
        fill(warning, notice("warn", words.outOfDate({ reason: messageOf(error) })));
      }
    }
  }

  const reload = () => update(false);
  visit.onQuery(() => update(true));
  if (options.every) visit.every(options.every, () => (options.while?.(data) ?? true) && reload());
  return Object.assign(h(".live.stack", warning, content), { reload });
}
