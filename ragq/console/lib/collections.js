// The collections that the user has.
import { get } from "./api.js";
import { can } from "./session.js";

/** @returns {Promise<{name: string, read_only: boolean, document_count: number}[]>} */
export async function loadCollections() {
  return (await get("/collections")).collections;
}

export async function collectionNames() {
  return (await loadCollections()).map(({ name }) => name);
}

/** Give the names of the collections whose files the user may change. */
export async function writableCollections() {
  if (!can("editor")) return [];
  return (await loadCollections()).filter((each) => !each.read_only).map(({ name }) => name);
}
