import { call, download, form, get, request, waitFor } from "./api.js";
import { badge, filePicker, h, link, refresh, showProgress, table, when } from "./dom.js";
import { t } from "./words.js";

const FIGURES = ["hit@5", "ndcg@10", "intent_top1"];

async function report(id) {
  const frame = h("iframe", { title: t("Report"), sandbox: "" });
  frame.srcdoc = await (await request("GET", `/eval/runs/${id}/report`)).text();
  return [h("h1", t("Report")), frame, link("Download", () => download(`/eval/runs/${id}/report`, "report.html"))];
}

export async function evaluation(id) {
  if (id) return report(id);
  const status = h("span");
  const [answers, judge] = [true, false].map((checked) => h("input", { type: "checkbox", checked }));
  const start = async ([file]) => {
    const { task_id } = await call("POST", "/eval/upload", form({ file, answers: answers.checked, judge: judge.checked }));
    location.hash = `#/evaluation/${(await waitFor(task_id, showProgress(status))).run_id}`;
  };
  const rows = (await get("/eval/runs")).map(({ run_id, created_at, overall }) => [
    when(created_at),
    overall?.queries ?? badge("unfinished"),
    ...FIGURES.map((name) => overall?.[name]?.toFixed(3) ?? "–"),
    h(".row", overall && h("a", { href: `#/evaluation/${run_id}` }, t("Report")),
      link("Delete", () => call("DELETE", `/eval/runs/${run_id}`).then(refresh))),
  ]);
  return [
    h("h1", t("Evaluation")),
    h(".card",
      h("p.quiet", t("A set is a JSON Lines, CSV or XLSX file with these columns:"), " ", h("code", "query_id, query, expected_doc_ids")),
      h(".row", filePicker("Run a set", start), h("label.choice", answers, t("Get answers")), h("label.choice", judge, t("Judge with the model")), status)),
    h(".card", table(["Run", "Queries", ...FIGURES, ""], rows, "No runs yet.")),
  ];
}
