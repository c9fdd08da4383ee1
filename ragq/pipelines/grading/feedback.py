"""Tell a student, in their language, what their written answer met, contradicted and left out."""

import re
from collections.abc import Sequence
from typing import Any

from ragq.language import Language, han_count, language_of
from ragq.pipelines.grading.findings import Finding

LONGEST_QUOTE = 300
_FAULT_COMMENTS = {
    "opposite": "point_opposite",
    "denial": "point_opposite",
    "exchange": "point_exchanged",
    "order": "point_out_of_order",
}


def student_language(answer: str, question: str) -> Language:
    """Return the language of an answer, or of its question if it is only a figure or a term."""
    has_a_language = han_count(answer) > 1 or len(re.findall("[A-Za-z]{2,}", answer)) > 2
    return language_of(answer if has_a_language else question)


def details(findings: Sequence[Finding], language: Language, summary: str = "") -> dict[str, Any]:
    """Return a result's details. `summary` replaces the feedback that the findings would give."""
    return {
        "scoring_breakdown": [_breakdown(each, language) for each in findings],
        "highlights": [each.point.text for each in findings if each.status == "met"],
        "shortcomings": [each.point.text for each in findings if each.status != "met"],
        "overall_feedback": summary or _overall(findings, language),
    }


def _breakdown(finding: Finding, language: Language) -> dict[str, Any]:
    comment = _comment(finding, language)
    if not finding.is_sure:
        comment = language.message("point_unsure", comment=comment)
    is_unspoken = finding.status == "missing" and finding.is_sure
    return {
        "point": finding.point.text,
        "weight": finding.point.weight,
        "achieved": round(finding.achieved, 2),
        "status": finding.status,
        "sure": finding.is_sure,
        "quote": "" if is_unspoken else finding.quote[:LONGEST_QUOTE],
        "comment": comment,
    }


def _comment(finding: Finding, language: Language) -> str:
    if finding.status == "met":
        return language.message("point_met")
    if finding.wrong_quantity:
        given, wanted = finding.wrong_quantity
        return language.message("point_wrong_quantity", given=given.text, wanted=wanted.text)
    return language.message(_FAULT_COMMENTS[finding.fault] if finding.fault else "point_missing")


def listed(findings: Sequence[Finding], language: Language) -> str:
    """Return the points of some findings as a list in a sentence."""
    claims = (each.point.claim.rstrip("。.") for each in findings)
    return language.message("between_points").join(claims)


def _overall(findings: Sequence[Finding], language: Language) -> str:
    met = sum(each.status == "met" for each in findings)
    parts = [language.message("points_met", met=met, total=len(findings))]
    missing = [each for each in findings if each.status == "missing"]
    wrong = [each for each in findings if each.status == "contradicted" and each.fault != "order"]
    if missing:
        parts.append(language.message("points_missing", points=listed(missing, language)))
    if wrong:
        parts.append(language.message("points_contradicted", points=listed(wrong, language)))
    if any(each.fault == "order" for each in findings):
        parts.append(language.message("points_in_order", points=listed(findings, language)))
    return language.space.join(parts)
