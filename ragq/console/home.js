// What works, what is missing, and the command that fixes it.
import { get, session } from "./api.js";
import { badge, h, live, table } from "./dom.js";
import { t } from "./words.js";

const command = (text) => h("p", h("code", text));

function model({ status, model, remedy }) {
  if (status === "ready") return [model, remedy && h("p.note", remedy)];
  return [
    h("p", t("Without one, answers are quoted passages and exams are made by rule.")),
    status === "down" && h("p", t("Install Ollama from ollama.com and start it. Then run:")),
    command(`ragq models pull ${model}`),
  ];
}

function documents(total, failed, folder) {
  return [
    h("p", total ? `${total} · ` : "", h("a", { href: "#/library" }, t("Add files in the library"))),
    failed > 0 && h("p.note", `${t("Could not be read")}: ${failed}`),
    folder && [h("p", t("Or drop them into this folder:")), command(folder)],
    !total && [h("p", t("Or load two sample handbooks:")), command("ragq add --sample")],
  ];
}

export async function home() {
  const count = async (status) => (await get("/documents/list", { limit: 1, status })).total;
  const load = () => Promise.all([get("/health"), count(), count("failed")]);
  const draw = ([health, total, failed]) => {
    const isWorking = health.watcher && Object.values(health.workers).every(Boolean);
    return table(["Part", "Status", ""], [
      [t("Search"), badge("ready"), h("span.text", health.embed_model)],
      [t("Workers"), badge(isWorking ? "ready" : "down"), !isWorking && command("ragq doctor")],
      [t("Language model"), badge(health.ollama.status === "ready" ? "ready" : "missing"), model(health.ollama)],
      [t("Documents"), badge(total ? "ready" : "missing"), documents(total, failed, health.documents_folder)],
    ]);
  };
  return [
    h("h1", t("Your documents, on this machine")),
    h(".card", await live(load, draw)),
    h("small", `ragq ${session.health.version} · ${t(session.health.role)}`),
  ];
}
