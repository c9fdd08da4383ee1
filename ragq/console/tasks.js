import { call, get } from "./api.js";
import { badge, button, h, link, live, table, when } from "./dom.js";
import { t } from "./words.js";

export async function tasks() {
  const act = (path) => async () => (await call("POST", path), list.update());
  const row = (task) => {
    const isActive = ["pending", "running"].includes(task.status);
    const subject = task.description.match(/: (.*)$/)?.[1] ?? task.description.match(/\((\d+)/)?.[1];
    return [
      [t(`task ${task.type}`), h("small.text", subject && ` · ${subject}`), task.error && h("p.note.bad", task.error)],
      badge(task.status),
      isActive && [h("progress", { max: 100, value: task.progress }), h("p", h("small.text", `${t(task.stage)} ${task.message}`))],
      when(task.created_at),
      h(".row",
        isActive && link("Cancel", act(`/tasks/${task.task_id}/cancel`)),
        task.status === "failed" && link("Retry", act(`/tasks/${task.task_id}/retry`))),
    ];
  };
  const list = await live(() => get("/tasks"), (found) =>
    table(["Task", "Status", "Progress", "Started", ""], found.tasks.map(row), "No tasks in the last hour."));
  return [h("h1", t("Tasks")), h(".row", button("Sync folders now", act("/sync"))), h(".card", list)];
}
