import { keyPicker } from "./options-editor.js";
import { pickOne, showOffers } from "./picking.js";
import { words } from "./words.js";

/** @import { QuestionType } from "./types.js" */

const OFFERS = [
  { value: true, text: words.true },
  { value: false, text: words.false },
];

/** @type {QuestionType} */
export const trueFalse = {
  usualMarks: 2,
  controls: (_question, answer, onChange) => pickOne(OFFERS, answer, onChange),
  show: (_question, shown) => showOffers(OFFERS, shown),
  editor: (content) => keyPicker("radio", OFFERS, content),
};
