"""Write questions as a file. Each writer lays out the file, and asks each type for its part."""

from ragq.questions.exports.excel import question_sheet
from ragq.questions.exports.moodle import moodle_quiz
from ragq.questions.exports.word import word_key, word_paper

__all__ = ["moodle_quiz", "question_sheet", "word_key", "word_paper"]
