import { linkButton, submitButton } from "../../../components/buttons.js";
import { field, fieldset, select } from "../../../components/fields.js";
import { form } from "../../../components/form.js";
import { pageHeader } from "../../../components/page.js";
import { empty } from "../../../components/states.js";
import { get, post } from "../../../lib/api.js";
import { loadCollections } from "../../../lib/collections.js";
import { fill, h, newId } from "../../../lib/dom.js";
import { hasCode, Problem } from "../../../lib/errors.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { typeNames } from "../questions/types.js";
import { typeWords } from "../questions/words.js";
import { difficultyWords, words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen } from "../../../lib/router.js" */

const MOST_QUESTIONS = 200;
const SUGGESTED_DOCUMENTS = 20;

/** @type {Screen} */
export default async function generate(visit) {
  const collections = await loadCollections();
  const names = collections.filter((each) => each.document_count > 0).map(({ name }) => name);
  const header = pageHeader(words.generateTitle, {
    hint: words.generateHint,
    back: { label: menuWords.exams, href: href("/exams") },
  });
  if (names.length === 0) {
    return [
      header,
      empty("library", words.noDocuments, "", linkButton(words.openLibrary, href("/library"))),
    ];
  }

  /** @param {Values} values */
  async function onSubmit(values) {
    const counts = typeNames
      .map((name) => [name, values.number(name)])
      .filter(([, count]) => count);
    const started = await post(counts.length ? "/exam/generate" : "/exam/generate-smart", {
      collection: values.text("collection"),
      file_path: values.text("document").trim(),
      topic: values.text("topic").trim(),
      difficulty: values.number("difficulty"),
      question_types: counts.length ? Object.fromEntries(counts) : undefined,
    }).catch((error) => {
      throw hasCode(error, "FILE_NOT_FOUND") ? new Problem(words.noSuchDocument) : error;
    });
    visit.go(href(`/exams/${started.task_id}/writing`));
  }

  const collection = select(
    names.map((name) => [name, name]),
    { name: "collection" },
  );
  const countFields = typeNames.map((name) =>
    field(typeWords[name], h("input", { name, type: "number", min: 0, max: MOST_QUESTIONS })),
  );
  const request = form(
    { onSubmit, draft: "generate exam" },
    h(".columns", field(common.collection, collection), documentField(collection)),
    h(
      ".columns",
      field(words.topic, h("input", { name: "topic", maxLength: 2000 }), words.topicHint),
      field(
        words.difficulty,
        select(Object.entries(difficultyWords), { name: "difficulty", value: "3" }),
      ),
    ),
    fieldset(words.howMany, h("small", words.howManyHint), h(".type-counts", countFields)),
    h(".row", submitButton(words.start, { icon: "spark" })),
  );
  return [header, h(".card.reading-width", request)];
}

/**
 * Make a field that suggests the chosen collection's documents as their names are typed.
 * @param {HTMLSelectElement} collection
 */
function documentField(collection) {
  const suggestions = h("datalist", { id: newId() });

  async function suggest() {
    const q = input.value;
    /** @type {{documents: {path: string}[]}} */
    const { documents } = await get("/documents/list", {
      collection: collection.value,
      status: "ready",
      q,
      limit: SUGGESTED_DOCUMENTS,
    });
    if (q === input.value) {
      fill(
        suggestions,
        documents.map(({ path }) => h("option", { value: path })),
      );
    }
  }

  const input = h("input", {
    name: "document",
    list: suggestions.id,
    autocomplete: "off",
    onfocus: suggest,
    oninput: suggest,
  });
  collection.addEventListener("input", () => {
    input.value = "";
  });
  return [field(words.document, input, words.documentHint), suggestions];
}
