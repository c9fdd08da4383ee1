// A run's report, which is a page of its own that can be saved and passed on.
import { button } from "../../../components/buttons.js";
import { pageHeader } from "../../../components/page.js";
import { h } from "../../../lib/dom.js";
import { download, objectUrl } from "../../../lib/files.js";
import { common } from "../../../lib/words.js";
import { backTo, loadScores, runPath } from "./api.js";
import { words } from "./words.js";

/** @type {import("../../../lib/router.js").Screen} */
export default async function report(visit) {
  const path = `${runPath(visit.part("id"))}/report`;
  const [run, src] = await Promise.all([
    loadScores(visit.part("id")),
    objectUrl(path, "text/html", visit.signal),
  ]);
  const save = button(common.download, () => download(path), { icon: "download" });
  return [
    pageHeader(words.report, { back: backTo(run), actions: save }),
    h("iframe.report-frame", { sandbox: "", title: words.report, src }),
  ];
}
