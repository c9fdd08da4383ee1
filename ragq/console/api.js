// The public HTTP API. The key, or a login's token, lives in this tab only, and is never a cookie.

export const session = {
  get key() { return sessionStorage.getItem("key"); },
  set key(value) { value ? sessionStorage.setItem("key", value) : sessionStorage.removeItem("key"); },
  health: {},
  me: {},
  get canEdit() { return ["editor", "admin"].includes(this.health.role); },
};

export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

export async function request(method, path, body, signal) {
  const isJson = body?.constructor === Object;
  const headers = session.key ? { Authorization: session.key } : {};
  const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

export async function call(method, path, body) {
  return (await (await request(method, path, body)).json()).data;
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return call("GET", `${path}?${new URLSearchParams(given)}`);
}

export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) [value].flat().forEach((each) => data.append(name, each));
  return data;
}

export async function* events(method, path, body, signal) {
  const reader = (await request(method, path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "";
  for (let read; !(read = await reader.read()).done; ) {
    const blocks = (buffer + read.value).split("\n\n");
    buffer = blocks.pop();
    for (const block of blocks) {
      const data = block.match(/^data: (\{.*)$/m);
      if (data) yield [block.match(/^event: (.*)$/m)?.[1], JSON.parse(data[1])];
    }
  }
}

export async function waitFor(taskId, onProgress) {
  for await (const [, task] of events("GET", `/tasks/${taskId}/progress`)) {
    onProgress?.(task);
    if (task.status === "completed") return task.result;
    if (task.status === "failed") throw new Error(task.error);
  }
  throw new Error("The connection was lost.");
}

// The type is always ours to choose: an uploaded page opened as HTML would run on this origin.
export async function objectUrl(path, type = "application/octet-stream") {
  return URL.createObjectURL(new Blob([await (await request("GET", path)).arrayBuffer()], { type }));
}

export async function download(path, name) {
  const link = Object.assign(document.createElement("a"), { href: await objectUrl(path), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
