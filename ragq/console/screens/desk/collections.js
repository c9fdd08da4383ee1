import { get } from "../../lib/api.js";

/**
 * List the collections that the user has.
 * @returns {Promise<{name: string, read_only: boolean}[]>}
 */
export async function loadCollections() {
  return (await get("/collections")).collections;
}
