import { button, iconButton } from "../../../components/buttons.js";
import { field, fieldset } from "../../../components/fields.js";
import { h, refill } from "../../../lib/dom.js";
import { givenText, LONGEST_TEXT, labelled, partsOf } from "./answers.js";
import { words } from "./words.js";

/** @import { ScoringPoint } from "../shapes.js" */
/** @import { QuestionType } from "./types.js" */

const MOST_POINTS = 30;

/** @type {QuestionType} */
export const written = { usualMarks: 10, controls, show, editor };

/** @type {QuestionType["controls"]} */
function controls(_question, answer, onChange) {
  /** @type {HTMLTextAreaElement} */
  const box = h("textarea.written-answer", {
    rows: 5,
    value: partsOf(answer).join("\n"),
    maxLength: LONGEST_TEXT,
    oninput: () => onChange(box.value.trim() ? box.value : null),
  });
  return field(words.yourAnswer, box);
}

/** @type {QuestionType["show"]} */
function show(_question, { given, key }) {
  if (given === undefined && key === undefined) return h(".ruled-lines");
  return [
    given !== undefined && givenText(given),
    key !== undefined && labelled(words.modelAnswer, partsOf(key).join("\n"), "key"),
  ];
}

/** @type {QuestionType["editor"]} */
function editor(content) {
  const model = h("textarea", {
    rows: 3,
    required: true,
    value: partsOf(content.answer).join("\n"),
  });
  let points = structuredClone(content.data?.scoring_points ?? []);
  const list = h(".stack.tight");
  const draw = () => refill(list, points.map(drawPoint));

  /**
   * @param {ScoringPoint} point
   * @param {number} index
   */
  function drawPoint(point, index) {
    const place = { number: index + 1 };
    const oninput = () => {
      point.point = text.value;
      point.weight = Number(weight.value);
    };
    const drop = () => {
      points = points.filter((other) => other !== point);
      draw();
    };
    const text = h("textarea", {
      rows: 1,
      value: point.point,
      maxLength: 2000,
      "aria-label": words.point(place),
      oninput,
    });
    const weight = h("input", {
      type: "number",
      min: 0,
      step: "any",
      required: true,
      value: point.weight,
      title: words.weight(place),
      "aria-label": words.weight(place),
      oninput,
    });
    return h(
      ".editor-row",
      text,
      h("small", words.weightLabel),
      weight,
      iconButton("close", words.removePoint(place), drop),
    );
  }

  function add() {
    if (points.length < MOST_POINTS) points.push({ point: "", weight: 1 });
    draw().lastElementChild?.querySelector("textarea")?.focus();
  }

  const adding = h(".row", button(words.addPoint, add, { icon: "add", small: true }));
  return {
    node: [
      field(words.modelAnswer, model),
      fieldset(words.points, h(".stack.tight", h("small", words.pointsHint), draw(), adding)),
    ],
    read: () => ({
      answer: model.value,
      data: { ...content.data, scoring_points: points.filter(({ point }) => point.trim()) },
    }),
  };
}
