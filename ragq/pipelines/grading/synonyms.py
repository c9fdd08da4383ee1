"""Tell whether the words in a blank may mean what the key does, so that a person should look."""

from ragq.inference.judge import Judge, JudgeMissing
from ragq.pipelines.grading.memory import remembered
from ragq.pipelines.grading.wording import as_sentence
from ragq.questions.fillings import Filling

MAY_BE_ENTAILED = 0.03
"""The bar is low, because a needless review costs less than a right answer marked wrong."""
CONTEXT_CHARACTERS = 120


def may_be_synonym(judge: Judge, filling: Filling) -> bool:
    """Ask whether the stem, as the student filled it in, says what it says with the key."""
    try:
        judge.check()
    except JudgeMissing:
        return True
    before, after = filling.before[-CONTEXT_CHARACTERS:], filling.after[:CONTEXT_CHARACTERS]
    theirs, ours = (
        as_sentence(before + words + after) for words in (filling.said, filling.accepted[0])
    )
    about = (judge.name, theirs, ours)
    return remembered(about, lambda: judge.verdict(theirs, ours).entailment) >= MAY_BE_ENTAILED
