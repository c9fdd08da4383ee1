import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { checkbox } from "../../../components/fields.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { figures, pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { formData, post } from "../../../lib/api.js";
import { token } from "../../../lib/credentials.js";
import { h } from "../../../lib/dom.js";
import { saveAs } from "../../../lib/files.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { SHEET_TYPES, templateButton, uploadArea } from "../sheets.js";
import { searchedPage } from "../whole-list.js";
import { terms } from "../words.js";
import { outcomeWords, words } from "./words.js";

/** @import { Tone } from "../../../components/states.js" */
/** @import { Screen, Visit } from "../../../lib/router.js" */

/** @typedef {keyof typeof outcomeWords} RowOutcome */
/**
 * @typedef {object} StaffRow
 * @property {number} row
 * @property {string} username
 * @property {string} name
 * @property {string} department
 * @property {RowOutcome} outcome
 * @property {string} [first_password]
 * @property {string} [reason]
 */
/** @typedef {Record<RowOutcome, number> & {rows: StaffRow[], notes: string[], workbook: string}} StaffReport */

/** @type {Record<RowOutcome, Tone>} */
const TONES = { added: "good", updated: "info", unchanged: "plain", failed: "bad" };

/**
 * The latest report outlasts Back, but it holds passwords, so it is never stored.
 * @type {{login: string | null, report: StaffReport} | null}
 */
let latest = null;

/** @type {Screen} */
export default async function importPeople(visit) {
  let wantsNewPasswords = false;

  /** @param {File} file */
  async function send(file) {
    const fields = { file, workbook: "true", new_passwords: String(wantsNewPasswords) };
    latest = { login: token(), report: await post("/people/import", formData(fields)) };
    visit.go(href("/people/import"), { replace: true });
  }

  const newPasswords = checkbox(words.newPasswords, {
    oninput: () => {
      wantsNewPasswords = !wantsNewPasswords;
    },
  });
  const template = templateButton("staff", () => [[terms.username, terms.name, terms.department]]);
  const back = { label: menuWords.people, href: href("/people") };
  return [
    pageHeader(words.import, { back, hint: words.importHint, actions: template }),
    latest?.login === token() && (await reportView(visit, latest.report)),
    newPasswords,
    uploadArea(words.dropSheet, SHEET_TYPES, send),
  ];
}

/**
 * @param {Visit} visit
 * @param {StaffReport} report
 */
async function reportView(visit, report) {
  const hasPasswords = report.rows.some((row) => row.first_password);
  const failedFirst = report.rows.toSorted(
    (a, b) => Number(b.outcome === "failed") - Number(a.outcome === "failed"),
  );
  const save = () =>
    saveAs(
      Uint8Array.from(atob(report.workbook), (byte) => byte.charCodeAt(0)),
      "passwords.xlsx",
    );

  /** @param {StaffRow[]} page */
  const drawPage = (page) =>
    table(page, [
      { label: terms.name, kind: "main", cell: (row) => [row.name, h("small", row.username)] },
      { label: words.row, kind: "number", cell: (row) => row.row },
      { label: terms.department, cell: (row) => row.department },
      {
        label: words.outcome,
        cell: (row) => [badge(outcomeWords[row.outcome], TONES[row.outcome]), " ", row.reason],
      },
      hasPasswords && {
        label: words.firstPassword,
        cell: (row) => row.first_password && h("code", row.first_password),
      },
    ]);
  const draw = () =>
    searchedPage(
      visit,
      failedFirst,
      (row) => `${row.username} ${row.name} ${row.department}`,
      drawPage,
    );
  const outcomes = /** @type {RowOutcome[]} */ (Object.keys(outcomeWords));
  return [
    figures(outcomes.map((outcome) => [outcomeWords[outcome], number(report[outcome])])),
    notice("plain", report.notes.join("\n")),
    hasPasswords && notice("warn", words.keepPasswords),
    h(
      ".row",
      searchBox(visit, terms.searchPeople),
      button(words.saveReport, save, { kind: "primary", icon: "download" }),
    ),
    await live(visit, async () => null, draw),
  ];
}
