import { keyPicker, optionsEditor } from "./options-editor.js";
import { offersOf, pickOne, showOffers } from "./picking.js";

/** @import { QuestionType } from "./types.js" */

/** @type {QuestionType} */
export const singleChoice = {
  usualMarks: 2,
  controls: ({ options }, answer, onChange) => pickOne(offersOf(options), answer, onChange),
  show: ({ options }, shown) => showOffers(offersOf(options), shown),
  editor: (content, stem) =>
    stem
      ? optionsEditor("radio", content)
      : keyPicker("radio", offersOf(content.data?.options ?? []), content),
};
