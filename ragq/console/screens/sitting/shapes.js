// The replies that several of these screens read. /openapi.json has every field.

/** @typedef {string | number | boolean | null} Scalar */
/** @typedef {Scalar | Scalar[]} Answer */
/** @typedef {Answer | string[][]} Key */
/** @typedef {{key: string, content: string}} Option */
/** @typedef {{point: string, weight: number}} ScoringPoint */
/** @typedef {{path: string, chunk_id: string, page: number | null, section: string, snippet: string}} Source */
/** @typedef {"single_choice" | "multiple_choice" | "true_false" | "fill_blank" | "subjective"} TypeName */
/** @typedef {"not_started" | "open" | "marking" | "review" | "marked"} Status */

/**
 * @typedef {object} Content
 * @property {string} stem
 * @property {{options?: Option[], keep_order?: boolean, scoring_points?: ScoringPoint[]} | null} [data]
 * @property {Key} answer
 * @property {string} explanation
 */
/**
 * @typedef {object} Question
 * @property {string} question_id
 * @property {TypeName} question_type
 * @property {number} max_score
 * @property {Content} content
 * @property {{sources: Source[]}} [source_trace]
 * @property {boolean} [source_changed]
 * @property {boolean} [void]
 * @property {number} [to_review]
 */
/**
 * A question as its sitter sees it.
 * @typedef {object} PaperQuestion
 * @property {string} question_id
 * @property {TypeName} question_type
 * @property {number} max_score
 * @property {string} stem
 * @property {Option[]} options
 * @property {number} blank_count
 */
/**
 * @typedef {object} Exam
 * @property {string} exam_id
 * @property {string} title
 * @property {string[]} collections
 * @property {"model" | "rules" | "hand" | "import"} mode
 * @property {string} created_at
 * @property {number} total
 * @property {string | null} task_status
 * @property {Question[]} questions
 */
/**
 * @typedef {object} Standing
 * @property {Status} status
 * @property {number | null} score
 * @property {number | null} max_score
 * @property {boolean | null} passed
 */
/**
 * @typedef {object} Assignment
 * @property {string} assignment_id
 * @property {string} title
 * @property {"not_yet_open" | "open" | "closed"} state
 * @property {string | null} opens_at
 * @property {string | null} closes_at
 * @property {number | null} minutes
 * @property {number} attempts
 * @property {number} pass_mark
 * @property {boolean} shuffle
 * @property {number | null} draw
 * @property {boolean} practice
 * @property {"never" | "after_close" | "after_hand_in"} show_keys
 * @property {number} question_count
 * @property {Standing & {attempt_ids: string[], attempts_left: number}} [own]
 * @property {string[]} [people]
 * @property {string[]} [departments]
 * @property {{people: number, handed_in: number, to_review: number}} [progress]
 * @property {Question[]} [questions]
 */
/**
 * @typedef {object} Verdict
 * @property {string} point
 * @property {"met" | "contradicted" | "missing"} status
 * @property {string} quote The words of the answer that decided it.
 * @property {boolean} [sure]
 * @property {string} [comment]
 */
/**
 * @typedef {object} Feedback
 * @property {Key} answer
 * @property {string} explanation
 * @property {Source[]} sources
 * @property {number | null} score
 * @property {number} max_score
 * @property {boolean | null} correct
 * @property {boolean} void
 * @property {string} comment
 * @property {Verdict[]} points
 */
/**
 * @typedef {object} AttemptDetails
 * @property {string} attempt_id
 * @property {string} assignment_id
 * @property {string} title
 * @property {string} username
 * @property {string} name
 * @property {boolean} practice
 * @property {number} pass_mark
 * @property {number | null} percent
 * @property {number | null} seconds_left
 * @property {string | null} ends_at
 * @property {string | null} handed_in_at
 * @property {PaperQuestion[]} questions
 * @property {Record<string, Answer>} answers
 * @property {Record<string, Feedback>} [feedback]
 * @property {Source[]} [to_reread]
 */
/** @typedef {Standing & AttemptDetails} Attempt */
/**
 * @typedef {object} Mark
 * @property {number | null} score
 * @property {number} max_score
 * @property {"success" | "needs_review" | "failed" | "pending"} grading_status
 * @property {string} [reason]
 * @property {{scoring_breakdown?: Verdict[], void?: boolean}} details
 * @property {{score_before: number | null, comment: string}[]} [history]
 */
/** @typedef {{name: string, people: number}} Department */

export {};
