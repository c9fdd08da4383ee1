// A path starts with its collection, as in "hr/policies/leave.pdf".
import { href } from "../../lib/router.js";

/** @param {string} path */
export const lastStep = (path) => path.split("/").findLast(Boolean) ?? "";

/** @param {string} path */
export const folderOf = (path) => path.split("/").slice(0, -1).join("/");

/** @param {string} path */
export const collectionOf = (path) => path.split("/")[0] ?? "";

/** @param {string} folder Empty for the top of the library. */
export const folderAddress = (folder) => href("/library", { folder });

/**
 * @param {string} path
 * @param {{chunk?: string, show?: string, at?: number | string | null}} [place]
 */
export const documentAddress = (path, place) => href("/document", { path, ...place });
