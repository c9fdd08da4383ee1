import { keyPicker, optionsEditor } from "./options-editor.js";
import { offerInputs, offersOf, showOffers } from "./picking.js";

/** @import { QuestionType } from "./types.js" */

/** @type {QuestionType} */
export const multipleChoice = {
  usualMarks: 2,
  controls: ({ options }, answer, onChange) =>
    offerInputs("checkbox", offersOf(options), answer, (keys) =>
      onChange(keys.length ? keys : null),
    ),
  show: ({ options }, shown) => showOffers(offersOf(options), shown),
  editor: (content, stem) =>
    stem
      ? optionsEditor("checkbox", content)
      : keyPicker("checkbox", offersOf(content.data?.options ?? []), content),
};
