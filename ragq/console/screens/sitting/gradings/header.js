// What the tabs of one grading share.
import { button, iconButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { tabs } from "../../../components/tabs.js";
import { get, post, remove } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { download } from "../../../lib/files.js";
import { dateTime } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Child } from "../../../lib/dom.js" */
/** @import { Visit } from "../../../lib/router.js" */

/**
 * @typedef {object} Grading
 * @property {string} grading_id
 * @property {string | null} exam_title
 * @property {string} created_at
 * @property {Record<string, number>} counts How many of its marks have each status.
 * @property {boolean} stalled Whether it has unmarked answers that no task is working on.
 */
/**
 * @typedef {object} Totals
 * @property {{student: string, name: string, number: string, department: string, score: number, max_score: number, provisional: boolean}[]} students
 * @property {{question_id: string, stem: string, answers: number, difficulty: number, discrimination: number | null}[]} questions
 */

/**
 * @param {Visit} visit
 * @param {Grading} grading
 * @param {"" | "/students" | "/questions"} current
 * @param {Child} [ownActions]
 */
export function gradingHeader(visit, grading, current, ownActions) {
  const path = `/gradings/${grading.grading_id}`;
  const tab = (/** @type {string} */ label, /** @type {string} */ ending) => ({
    label,
    href: href(path + ending),
    isCurrent: ending === current,
  });

  async function deleteGrading() {
    const isSure = await confirmed({
      title: words.delete,
      message: words.deleteHint,
      action: common.delete,
    });
    if (!isSure) return;
    await remove(path);
    visit.go(href("/gradings"), { replace: true });
  }

  const count = grading.counts.pending ?? 0;
  const resume = () => post(`${path}/resume`).then(() => visit.reload());
  const resuming = h("button.link", { type: "button", onclick: resume }, words.resume);
  const actions = [
    iconButton("trash", words.delete, deleteGrading),
    ownActions,
    button(terms.export, () => download(`${path}/export`), { icon: "download" }),
  ];
  const back = { label: menuWords.classSheets, href: href("/gradings") };
  return [
    pageHeader(grading.exam_title ?? words.noExam, {
      back,
      hint: dateTime(grading.created_at),
      actions,
    }),
    count > 0 &&
      (grading.stalled
        ? notice("warn", words.stalled({ count }), " ", resuming)
        : notice("info", words.pending({ count }))),
    tabs(terms.sections, [
      tab(words.marks, ""),
      tab(words.students, "/students"),
      tab(terms.questions, "/questions"),
    ]),
  ];
}

/**
 * Make a tab that lists a grading's totals. They are loaded once, since that reads every mark.
 * @param {Visit} visit
 * @param {"/students" | "/questions"} current
 * @param {string} searchLabel
 * @param {(totals: Totals) => Child} draw
 */
export async function totalsTab(visit, current, searchLabel, draw) {
  const path = `/gradings/${visit.part("id")}`;
  const [grading, totals] = await Promise.all([
    get(`${path}/marks`, { limit: 1 }),
    get(path, { marks: false }),
  ]);
  return [
    gradingHeader(visit, grading, current),
    h(".row", searchBox(visit, searchLabel)),
    await live(visit, async () => totals, draw),
  ];
}
