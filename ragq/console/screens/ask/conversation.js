// A conversation, and the answer that is arriving in it. Nothing here draws anything.
import { events, get, post, withQuery } from "../../lib/api.js";
import { messageOf, Problem } from "../../lib/errors.js";
import { common } from "../../lib/words.js";

/**
 * @typedef {object} Source
 * @property {number} index
 * @property {string} docName
 * @property {string} path Empty if the passage is a tool's output.
 * @property {string} section
 * @property {number | null} page
 * @property {string} chunkId
 * @property {string} excerpt
 */
/** @typedef {{collections?: string[] | null, paths?: string[] | null}} Scope */
/**
 * @typedef {object} Turn
 * @property {string} question
 * @property {Scope} scope
 * @property {string} answer
 * @property {string} html
 * @property {Source[]} evidence
 * @property {Source[]} sources
 * @property {number} vote
 * @property {string} [messageId]
 * @property {"NORMAL" | "INTERRUPTED"} [messageStatus]
 * @property {boolean} [refused]
 * @property {string | null} [notice]
 * @property {string | null} [noticeReason]
 * @property {string | null} [summaryTaskId]
 * @property {"searching" | "writing" | null} [stage] Set while the answer is arriving.
 * @property {string} [thought]
 * @property {string} [error]
 */

/** @type {Map<string, Conversation>} An answer goes on arriving while the user looks elsewhere. */
const answering = new Map();

/** It sends "change" when its last turn changes, and "stored" when the history list would. */
export class Conversation extends EventTarget {
  id = "";
  title = "";
  isOwn = true;
  /** @type {Turn[]} */
  turns = [];
  #taskId = "";

  /** @param {string} id Empty for a new one. */
  static async open(id) {
    const conversation = answering.get(id) ?? Object.assign(new Conversation(), { id });
    if (id && !conversation.isAnswering) await conversation.load();
    return conversation;
  }

  get address() {
    return `/conversations/${encodeURIComponent(this.id)}`;
  }

  get isAnswering() {
    return Boolean(this.turns.at(-1)?.stage);
  }

  async load() {
    const { title, isOwn, messages } = await get(this.address);
    if (!this.isAnswering) Object.assign(this, { title, isOwn, turns: messages });
  }

  /**
   * Send a question, and return once the server has it. The answer then arrives by itself.
   * @param {string} question
   * @param {Scope} scope
   * @param {boolean} deepThinking
   */
  async ask(question, scope, deepThinking) {
    const body = { question, ...scope, deepThinking, conversationId: this.id, html: true };
    const stream = events("POST", "/rag/v3/chat", body);
    const [name, first] = (await stream.next()).value ?? [];
    // A service with no room for another answer says so in place of one.
    if (name !== "meta") throw new Problem(first?.delta ?? first?.message ?? common.unreachable);

    const blank = { answer: "", html: "", evidence: [], sources: [], vote: 0 };
    /** @type {Turn} */
    const turn = { question, scope, stage: "searching", ...blank };
    this.id = first.conversationId;
    this.#taskId = first.taskId;
    this.title ||= question;
    this.turns.push(turn);
    answering.set(this.id, this);
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("stored"));
    this.#receive(stream, turn);
  }

  stop() {
    return post(withQuery("/rag/v3/stop", { taskId: this.#taskId }));
  }

  /**
   * @param {AsyncGenerator<[string, any]>} stream
   * @param {Turn} turn
   */
  async #receive(stream, turn) {
    try {
      for await (const [name, data] of stream) {
        apply(turn, name, data);
        this.dispatchEvent(new Event("change"));
      }
    } catch (error) {
      turn.error = messageOf(error);
    }
    turn.stage = null;
    answering.delete(this.id);
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * @param {Turn} turn
 * @param {string} name
 * @param {any} data
 */
function apply(turn, name, data) {
  if (name === "evidence") Object.assign(turn, { evidence: data.sources, stage: "writing" });
  else if (name === "error") turn.error = data.message;
  else if (data.type === "think") turn.thought = (turn.thought ?? "") + data.delta;
  else if (name === "message") turn.answer += data.delta;
  else Object.assign(turn, data);
}
