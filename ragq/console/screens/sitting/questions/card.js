// A question as a card: to a trainer with its key, and the parts that a sitter's cards share.
import { badge } from "../../../components/badge.js";
import { icon } from "../../../components/icon.js";
import { notice } from "../../../components/states.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { dotted } from "../standing.js";
import { terms } from "../words.js";
import { labelled, partsOf } from "./answers.js";
import { questionTypes } from "./types.js";
import { typeWords, words } from "./words.js";

/** @import { Child } from "../../../lib/dom.js" */
/** @import { PaperQuestion, Question, Source, TypeName } from "../shapes.js" */

/**
 * Show a question with its key, explanation and source.
 * @param {Question} question
 * @param {string} title
 * @param {Child} [actions]
 */
export function keyCard(question, title, actions) {
  const { stem, answer, explanation, data } = question.content;
  const points = data?.scoring_points ?? [];
  const pointItems = points.map(({ point, weight }) =>
    h("li", point, h("span.quiet", ` (${words.weightLabel} ${number(weight, 2)})`)),
  );
  return h(
    "section.card.question",
    questionTop(question, title, question.void && badge(terms.void, "warn"), actions),
    h("p.stem.text", stem),
    questionTypes[question.question_type].show(asOnPaper(question), { key: answer }),
    points.length > 0 && labelled(words.points, h("ul", pointItems)),
    explanation && labelled(terms.explanation, explanation),
    question.source_changed && notice("warn", words.sourceChanged),
    sourceLinks(question.source_trace?.sources ?? []),
  );
}

/**
 * @param {{question_type: TypeName, max_score: number}} question
 * @param {string} title
 * @param {Child[]} beside
 */
export function questionTop({ question_type, max_score }, title, ...beside) {
  const facts = dotted(typeWords[question_type], terms.marks({ count: max_score }));
  return h(
    ".question-top",
    h(".question-title", h("h2", title), h("small", facts)),
    h(".row", beside),
  );
}

/**
 * @param {Question} question
 * @returns {PaperQuestion}
 */
export function asOnPaper({ content, ...question }) {
  const blank_count = partsOf(content.answer).length;
  return { ...question, stem: content.stem, options: content.data?.options ?? [], blank_count };
}

/** @param {Source[]} sources */
export function sourceLinks(sources) {
  const byPassage = new Map(sources.map((source) => [source.chunk_id, source]));
  return h(".row", [...byPassage.values()].map(sourceLink));
}

/** @param {Source} source */
export function sourceLink({ path, chunk_id, page, section }) {
  const place = dotted(path.split("/").at(-1), section, page !== null && terms.page({ page }));
  return h(
    "a.source-link",
    { href: href("/document", { path, chunk: chunk_id }) },
    icon("file"),
    place,
  );
}
