// The steps of a first visit. Only an administrator sees them, and before there are accounts
// that is whoever is at the server itself or has its key.
import { button, linkButton } from "../../components/buttons.js";
import { formDialog } from "../../components/dialog.js";
import { field } from "../../components/fields.js";
import { icon } from "../../components/icon.js";
import { card } from "../../components/page.js";
import { taskProgress } from "../../components/task-progress.js";
import { toast } from "../../components/toast.js";
import { post } from "../../lib/api.js";
import { keepToken } from "../../lib/credentials.js";
import { fill, h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { loadSession } from "../../lib/session.js";
import { newPasswordFields, newPasswordIn } from "../account/new-password.js";
import { words as accountWords } from "../account/words.js";
import { modelAdvice } from "./model-advice.js";
import { words } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Visit } from "../../lib/router.js" */
/** @import { Report } from "./health.js" */

const HIDDEN_KEY = "guide hidden";

/**
 * Give a function that draws the guide for a report, or nothing once it is not needed.
 * @param {Visit} visit
 * @param {() => unknown} onChange
 */
export function setupGuide(visit, onChange) {
  const samplesProgress = h("div");

  async function addSamples() {
    const { task_id } = await post("/setup/samples");
    const label = words.readingSamples;
    if (task_id) fill(samplesProgress, taskProgress(visit, task_id, { label, done: invitation }));
    await onChange();
  }

  function hide() {
    localStorage.setItem(HIDDEN_KEY, "yes");
    visit.reload();
  }

  return (/** @type {Report} */ report) => {
    const { health, setup } = report;
    if (!setup || localStorage.getItem(HIDDEN_KEY)) return null;
    const isSetUp = setup.has_documents && setup.has_people;
    if (isSetUp && !samplesProgress.hasChildNodes()) return null;
    const documents = documentsAdvice(health.documents_folder, addSamples);
    const steps = [
      step(words.documentsStep, !setup.has_documents && documents, samplesProgress),
      step(words.modelStep, health.ollama.status !== "ready" && modelAdvice(report, onChange)),
      step(words.adminStep, !setup.has_people && adminAdvice(visit)),
    ];
    const actions = button(words.hideGuide, hide, { kind: "quiet", small: true });
    return card({ title: words.guide, actions }, h("ol.steps", steps));
  };
}

/**
 * @param {string} title
 * @param {Child} toDo Nothing once the step is done.
 * @param {Child} [outcome]
 */
function step(title, toDo, outcome) {
  const mark = h("span.step-mark", !toDo && [icon("check"), h("span.unseen", words.stepDone)]);
  return h("li", mark, h(".stack.tight.grow", h("h3", title), toDo, outcome));
}

/**
 * @param {string | null} folder
 * @param {() => unknown} addSamples
 */
function documentsAdvice(folder, addSamples) {
  return [
    h("p", words.documentsHint),
    h(".row", button(words.addSamples, addSamples), linkButton(words.uploadOwn, href("/library"))),
    folder && h("small.text", words.folderHint, " ", h("code", folder)),
  ];
}

function invitation() {
  const address = href("/ask", { draft: words.sampleQuestion });
  return h("p", words.trySample, " ", h("a", { href: address }, words.sampleQuestion));
}

/** @param {Visit} visit */
function adminAdvice(visit) {
  const open = () => createFirstAdmin(visit);
  return [h("p", words.adminHint), h(".row", button(words.createAdmin, open))];
}

/** @param {Visit} visit */
function createFirstAdmin(visit) {
  /** @param {import("../../components/form.js").Values} values */
  async function onSubmit(values) {
    const login = { username: values.text("username").trim(), password: newPasswordIn(values) };
    const person = await post("/people", { ...login, name: values.text("name"), role: "admin" });
    // The reply has a token only if this account is what locked the service.
    keepToken(person.token ?? (await post("/auth/login", login)).token, false);
    await loadSession();
    toast(words.adminCreated({ name: person.name }));
    visit.reload();
  }

  const username = { name: "username", autocomplete: "username", autocapitalize: "none" };
  formDialog(
    { title: words.adminStep, action: words.createAdmin, onSubmit, draft: "first admin" },
    field(words.yourName, h("input", { name: "name", autocomplete: "name", maxLength: 200 })),
    field(accountWords.username, h("input", { ...username, required: true })),
    newPasswordFields(),
  );
}
