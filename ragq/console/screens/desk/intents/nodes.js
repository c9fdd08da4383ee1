// The intent tree, as a list.
import { get } from "../../../lib/api.js";
import { words } from "./words.js";

/**
 * @typedef {object} Tree
 * @property {string} id
 * @property {string} intentCode
 * @property {string} name
 * @property {string} parentCode
 * @property {number} kind
 * @property {string} description
 * @property {string[]} examples
 * @property {string[]} collectionNames
 * @property {string} kbId The chat protocol's other field for a collection.
 * @property {string} mcpToolId
 * @property {number | null} topK
 * @property {string} promptTemplate
 * @property {boolean} enabled
 * @property {Tree[]} children
 */
/** @typedef {Tree & {depth: number, isInUse: boolean}} Node */

export const KNOWLEDGE = 0;
export const TOOL = 2;
/** Each kind's name, by its number. */
export const KIND_NAMES = [words.knowledge, words.smallTalk, words.tool];

export async function loadNodes() {
  return flattened(await get("/intent-tree/trees"));
}

/**
 * List each node before those under it. Turning a node off turns them off too.
 * @param {Tree[]} trees
 * @returns {Node[]}
 */
export function flattened(trees, depth = 0, isParentInUse = true) {
  return trees.flatMap((tree) => {
    const isInUse = isParentInUse && tree.enabled;
    return [{ ...tree, depth, isInUse }, ...flattened(tree.children, depth + 1, isInUse)];
  });
}

/** @param {Partial<Tree>} node */
export function collectionsOf({ collectionNames = [], kbId }) {
  return [...new Set(kbId ? [...collectionNames, kbId] : collectionNames)];
}
