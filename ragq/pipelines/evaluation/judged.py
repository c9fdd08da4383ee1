"""The measures that need a judge, taken with local models. Most have RAGAS's formulas.

Code splits a text into statements. The entailment judge then reads each beside the few sentences
that are nearest to it, and code checks its figures.
"""

import re
from collections.abc import Sequence
from statistics import fmean

from ragq.inference.chat import ChatModel, Sampling, dialogue
from ragq.inference.embedder import Embedder
from ragq.inference.judge import Judge
from ragq.language import sentences, squeeze, subject_terms, terms
from ragq.language.quantities import conflicts, respelled
from ragq.pipelines.evaluation.metrics import Figures, is_refusal
from ragq.pipelines.evaluation.records import Record

NEAREST_SENTENCES = 3
QUESTIONS = 3
FACT_WEIGHT = 0.75
_ASK_BACK = "Write the one question that this answer replies to, in its language."


def statements(text: str) -> list[str]:
    return [each for each in sentences(re.sub(r" ?\[\d+\]", "", text)) if squeeze(each)]


def average_precision(verdicts: Sequence[bool]) -> float:
    precisions = [sum(verdicts[:rank]) / rank for rank, useful in enumerate(verdicts, 1) if useful]
    return fmean(precisions) if precisions else 0.0


class AnswerJudge:
    def __init__(self, judge: Judge, chat: ChatModel, embedder: Embedder) -> None:
        self._judge = judge
        self._chat = chat
        self._embedder = embedder
        self.name = f"{judge.name}, {chat.model}"

    def check(self) -> None:
        """Raise a ModelError if a model that the measures need is missing."""
        self._judge.check()
        self._chat.version()

    def figures(self, record: Record) -> Figures:
        """Take those measures for which the record has what they need."""
        figures: Figures = {}
        contexts, answer, truth = record.retrieved_contexts, record.answer, record.ground_truth
        if answer and record.requires_rag:
            refused = is_refusal(record)
            figures["answer_relevancy"] = 0 if refused else self.relevancy(record.query, answer)
            if not refused and statements(answer):
                given = [excerpt.text for excerpt in record.excerpts]
                figures["faithfulness"] = self.supported_share(answer, [*given, *contexts])
        if statements(truth):
            if answer is not None:
                figures["answer_correctness"] = self.correctness(answer, truth)
            if record.requires_rag:
                # This is not RAGAS's context precision, which asks a chat model if a chunk helped.
                supporting = [any(self._verdicts(truth, [each], record.query)) for each in contexts]
                figures["support_precision"] = average_precision(supporting)
                figures["context_recall"] = fmean(self._verdicts(truth, contexts, record.query))
        return figures

    def supported_share(self, text: str, sources: Sequence[str]) -> float:
        return fmean(self._verdicts(text, sources))

    def correctness(self, answer: str, truth: str) -> float:
        """Blend F1 over statements with similarity."""
        said = self._verdicts(answer, [truth])
        true, false = said.count(True), said.count(False)
        missed = self._verdicts(truth, [answer]).count(False)
        f1 = true / (true + (false + missed) / 2) if true else 0.0
        return FACT_WEIGHT * f1 + (1 - FACT_WEIGHT) * self._similarity(answer, [truth])

    def relevancy(self, question: str, answer: str) -> float:
        """Measure how like the real question are those that the answer suggests."""
        gist = " ".join(statements(answer)[:6])[:1500]
        messages = dialogue(_ASK_BACK, f"Answer: {gist}")
        samplings = (Sampling(temperature=0.5, seed=seed) for seed in range(QUESTIONS))
        return self._similarity(question, [self._chat.text(messages, 40, s) for s in samplings])

    def _verdicts(self, text: str, sources: Sequence[str], question: str = "") -> list[bool]:
        """Tell for each statement of a text whether the sources support it."""
        return [
            self._supports(_nearest(f"{question} {statement}", sources), statement)
            for statement in statements(text)
        ]

    def _supports(self, premise: str, statement: str) -> bool:
        if not premise or conflicts(statement, premise):
            return False
        return self._judge.verdict(premise, respelled(statement, premise)).entailment > 0.5

    def _similarity(self, text: str, others: Sequence[str]) -> float:
        vectors = self._embedder.queries([text, *others])
        return max(float((vectors[1:] @ vectors[0]).mean()), 0.0)


def _nearest(statement: str, sources: Sequence[str]) -> str:
    """Join the sentences that share most terms with a statement, in their own order."""
    wanted = set(subject_terms(statement))
    every = list(dict.fromkeys(each for source in sources for each in sentences(source)))
    shared = {each: len(wanted.intersection(terms(each))) for each in every}
    best = sorted(every, key=lambda each: -shared[each])[:NEAREST_SENTENCES]
    return " ".join(each for each in every if each in best and shared[each] >= shared[best[0]] / 2)
