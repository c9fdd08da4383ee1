"""The measures that RAGAS defines, with the local model as judge.

Code splits a text into statements, and shows the model only the sentences nearest to each.
"""

import re
from collections.abc import Sequence
from statistics import fmean

from ragq.inference.chat import ChatModel, Sampling, dialogue
from ragq.inference.embedder import Embedder
from ragq.language import sentences, squeeze, subject_terms, terms
from ragq.pipelines.evaluation.metrics import Figures, is_refusal
from ragq.pipelines.evaluation.records import Record
from ragq.pipelines.judging import Judge

NEAREST = 3
QUESTIONS = 3
FACT_WEIGHT = 0.75
_ASK_BACK = "Write the one question that this answer replies to, in its language."


def statements(text: str) -> list[str]:
    return [each for each in sentences(re.sub(r" ?\[\d+\]", "", text)) if squeeze(each)]


def average_precision(verdicts: Sequence[bool]) -> float:
    precisions = [sum(verdicts[:rank]) / rank for rank, useful in enumerate(verdicts, 1) if useful]
    return fmean(precisions) if precisions else 0.0


class AnswerJudge:
    def __init__(self, chat: ChatModel, embedder: Embedder) -> None:
        self.chat = chat
        self.embedder = embedder
        self.judge = Judge(chat)
        self.name = chat.model

    def figures(self, record: Record) -> Figures:
        figures: Figures = {}
        contexts, answer, truth = record.retrieved_contexts, record.answer, record.ground_truth
        if answer and record.requires_rag:
            figures["answer_relevancy"] = self.relevancy(record.query, answer)
            if not is_refusal(answer) and statements(answer):
                figures["faithfulness"] = self.supported_share(answer, contexts)
        if statements(truth):
            if answer is not None:
                figures["answer_correctness"] = self.correctness(answer, truth)
            if record.requires_rag:
                useful = [
                    self.judge.meets(record.query, truth, _nearest(f"{record.query} {truth}", [c]))
                    > 0.5
                    for c in contexts
                ]
                figures["context_precision"] = average_precision(useful)
                figures["context_recall"] = self.supported_share(truth, contexts)
        return figures

    def supported_share(self, text: str, sources: Sequence[str]) -> float:
        return fmean(self._verdicts(text, sources))

    def correctness(self, answer: str, truth: str) -> float:
        """F1 over statements, blended with similarity."""
        said = self._verdicts(answer, [truth])
        true = sum(said)
        false = said.count(False)
        missed = self._verdicts(truth, [answer]).count(False)
        f1 = true / (true + (false + missed) / 2) if true else 0.0
        return FACT_WEIGHT * f1 + (1 - FACT_WEIGHT) * self._similarity(answer, [truth])

    def relevancy(self, question: str, answer: str) -> float:
        """How like the real question are those that the answer suggests."""
        if is_refusal(answer):
            return 0.0
        messages = dialogue(_ASK_BACK, "Answer: " + " ".join(statements(answer)[:6])[:1500])
        asked = [
            self.chat.text(messages, 40, Sampling(temperature=0.5, seed=seed))
            for seed in range(QUESTIONS)
        ]
        return self._similarity(question, asked)

    def _verdicts(self, text: str, sources: Sequence[str]) -> list[bool]:
        return [
            bool(near := _nearest(each, sources)) and self.judge.supports(near, each)
            for each in statements(text)
        ]

    def _similarity(self, text: str, others: Sequence[str]) -> float:
        vectors = self.embedder.queries([text, *others])
        return max(float((vectors[1:] @ vectors[0]).mean()), 0.0)


def _nearest(statement: str, sources: Sequence[str]) -> str:
    wanted = set(subject_terms(statement))
    every = list(dict.fromkeys(each for source in sources for each in sentences(source)))
    shared = {each: len(wanted.intersection(terms(each))) for each in every}
    best = sorted(every, key=lambda each: -shared[each])[:NEAREST]
    return " ".join(each for each in every if each in best and shared[each] >= shared[best[0]] / 2)
