"""Written-answer questions, whose scoring points are the document's own sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ragq.language import NEGATION, localised, squeeze
from ragq.pipelines.exam.drafts import Draft, because, titled
from ragq.pipelines.exam.material import Fact, Material, heading_of, statements
from ragq.pipelines.exam.targets import DEFINITION
from ragq.questions import Data, GivenContent, ScoringPoint

_CAUSE = re.compile(
    r"(?P<effect>.{15,}?)[,，]? ?(?P<cause>(?:(?<= )because|是?因为|是由于|是为了).{10,})"
)
_IN_PART = re.compile(r"(?:\b(?:only|just|partly|in part)|[不非].{0,2}|部分)$")
_BEFORE_A_SUBJECT = re.compile(r"(?:^(?:The )?|^[^,，]{0,30}[,，] ?(?:the )?)$")
_AFTER_A_SUBJECT = re.compile(r" (?:is|are|was|were|has|have|had|can|must|\w+ed)\b|,| \(| ?[^ -~]")


def essays(material: Material, fact: Fact) -> Iterator[Draft]:
    """The questions that a fact allows, best first."""
    for ask in (_on_a_list, _on_a_definition, _on_a_cause, _on_a_section, _on_a_subject):
        yield from ask(material, fact)


def _on_a_list(material: Material, fact: Fact) -> Iterator[Draft]:
    title = heading_of(fact.chunk)
    for listing in material.listings_in(fact.chunk):
        about = listing.lead.rstrip(":：") or title
        wordings = f"请列出各项：{about}。", f"Complete this with every item. {about}: …"
        if listing.is_procedure:
            about = title or about
            wordings = (
                f"请按顺序说明“{about}”的各个步骤。",
                f"Describe, in order, the steps for “{about}”.",
            )
        yield _essay(material, fact, wordings, listing.items)


def _on_a_definition(material: Material, fact: Fact) -> Iterator[Draft]:
    if defined := DEFINITION.match(fact.text):
        term = defined["en"] or defined["zh"]
        wordings = f"请解释什么是“{term}”。", f"Explain what is meant by “{term}”."
        yield _essay(material, fact, wordings, [fact.snippet])


def _on_a_cause(material: Material, fact: Fact) -> Iterator[Draft]:
    found = _CAUSE.fullmatch(fact.snippet)
    if found and not (NEGATION.search(found["effect"][-5:]) or _IN_PART.search(found["effect"])):
        wordings = f"{found['effect']}。请说明原因。", f"{found['effect']}. Explain why."
        draft = _essay(material, fact, wordings, [found["cause"].strip()])
        yield replace(draft, snippets=[(fact.chunk, fact.snippet)], uses=frozenset([fact.key]))


def _on_a_section(material: Material, fact: Fact) -> Iterator[Draft]:
    chunk, said = fact.chunk, statements(fact.chunk)
    places = [(each.path, each.section) for each in material.chunks]
    is_whole = places.count((chunk.path, chunk.section)) == 1 and "| " not in chunk.body
    if (title := heading_of(chunk)) and is_whole and 2 <= len(said) <= 6 and fact.snippet in said:
        wordings = (
            f"请简述关于“{title}”的要点（{len(said)}点）。",
            f"State the {len(said)} main points on “{title}”.",
        )
        yield _essay(material, fact, wordings, said)


def _on_a_subject(material: Material, fact: Fact) -> Iterator[Draft]:
    """The key must be all that the document has to say, or a right answer could miss it."""
    for target in fact.targets:
        before, after = fact.text[: target.start], fact.text[target.end :]
        is_subject = _BEFORE_A_SUBJECT.match(before) and _AFTER_A_SUBJECT.match(after)
        if fact.is_cell or target.kind not in ("name", "term") or not is_subject:
            continue
        told = [text for text in statements(fact.chunk) if target.text in text]
        others = (chunk for chunk in material.chunks if chunk is not fact.chunk)
        if 1 <= len(told) <= 3 and not any(target.text in chunk.body for chunk in others):
            wordings = (
                f"根据所学内容，说明与“{target.text}”有关的情况。",
                f"What have you learned about {target.text}? Give the main facts.",
            )
            yield _essay(material, fact, wordings, told)


def _essay(
    material: Material, fact: Fact, wordings: tuple[str, str], points: Sequence[str]
) -> Draft:
    """`wordings` are the stem in Chinese and in English."""
    chunk = fact.chunk
    keywords = [
        each.targets[0].text
        for each in material.facts
        if each.chunk is chunk and each.targets and each.snippet in points
    ]
    data = Data(
        scoring_points=[ScoringPoint(point=point, weight=1 / len(points)) for point in points],
        keywords=keywords or [heading_of(chunk) or chunk.doc_id],
    )
    stem = titled(chunk, localised(fact.text, *wordings))
    content = GivenContent(
        stem=stem, data=data, answer="\n".join(points), explanation=because(*points)
    )
    snippets = [(chunk, point) for point in points]
    return Draft("subjective", content, snippets, frozenset(map(squeeze, points)))
