// The dialog that starts a run from a sheet.

import { formDialog } from "../../../components/dialog.js";
import { checkbox, field, fieldset, select } from "../../../components/fields.js";
import { fileDrop } from "../../../components/file-drop.js";
import { post } from "../../../lib/api.js";
import { collectionNames } from "../../../lib/collections.js";
import { fill, h } from "../../../lib/dom.js";
import { Problem } from "../../../lib/errors.js";
import { saveCsv } from "../../../lib/files.js";
import { common } from "../../../lib/words.js";
import { words } from "./words.js";

const SET_FORMATS = ".xlsx,.xlsm,.xls,.et,.ods,.csv,.tsv,.jsonl";

/** @param {() => unknown} onStarted */
export async function startRun(onStarted) {
  /** @type {File | undefined} */
  let sheet;
  const chosen = h("p", { role: "status" });

  /** @param {File | undefined} file */
  function choose(file) {
    sheet = file;
    fill(chosen, file && h("strong.text", file.name));
  }

  /** @param {import("../../../components/form.js").Values} values */
  async function onSubmit(values) {
    if (!sheet) throw new Problem(words.chooseSheet);
    const depth = values.text("depth");
    values.data.set("file", sheet);
    values.data.delete("depth");
    values.data.set("answers", String(depth !== "search"));
    values.data.set("judge", String(depth === "judge"));
    try {
      await post("/eval/upload", values.data);
    } catch (error) {
      choose(undefined); // A browser will not send a file that has been corrected since it was chosen.
      throw error;
    }
    await onStarted();
  }

  const saveTemplate = () => saveCsv([words.templateHeader], words.templateName);
  const template = h("button.link", { type: "button", onclick: saveTemplate }, words.template);
  /** @type {import("../../../components/fields.js").Choice[]} */
  const collections = (await collectionNames()).map((name) => [name, name]);
  const depth = (/** @type {string} */ value) => ({ type: "radio", name: "depth", value });
  formDialog(
    { title: words.start, action: words.startAction, draft: "evaluation", onSubmit },
    h(
      ".stack.tight",
      fileDrop(words.dropSheet, ([first]) => choose(first?.file), { accept: SET_FORMATS }),
      chosen,
      h("small", words.sheetHint, " ", template),
    ),
    field(common.name, h("input", { name: "name", maxLength: 255 }), words.nameHint),
    field(
      words.searchIn,
      select([["", common.allCollections], ...collections], { name: "collections" }),
    ),
    fieldset(
      words.measure,
      checkbox(words.searchOnly, depth("search")),
      checkbox(words.withAnswers, { ...depth("answers"), checked: true }),
      checkbox(words.withJudge, depth("judge")),
    ),
  );
}
