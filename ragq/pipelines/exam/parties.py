"""The parties that a rule names: who decides, who pays, and who is to be told."""

import re

_ENGLISH_PARTY = (
    r"(?:the|your|their|an?) (?:(?:[A-Z]\w+ (?:of )?){0,3}[A-Z]\w+"
    r"|(?:\w+ ){0,2}(?:manager|supervisor|director|officer|team|department|office|committee|lead))"
    r"(?=[.,;]| (?:before|within|for|in|at|on|as|by|if|when|immediately)\b)"
)
_CHINESE_PARTY = (
    r"(?:(?![由报向的或和及与并其应对在]|经(?![办营]))[^\W\da-zA-Z]){0,14}?"
    r"(?:部门|机构|单位|政府|委员会|法院|机关|基金|中心|工会|公司|企业|经理|总监|主管|领导|[部处科室人者员长])"
)
_IN_A_ROLE = re.compile(
    rf"(?:(?:approv|authori[sz]|sign|review|decid|confirm)ed by|(?:reported|sent|submitted) to)"
    rf" (?P<english>{_ENGLISH_PARTY})"
    rf"|(?:由|经(?![办营理济费])|报(?![告销酬])|向)(?P<chinese>{_CHINESE_PARTY})"
    r"(?=批准|审批|同意|决定|核准|审核|签字|备案|报告|提出|申请|承担|负责[^人]|支付|缴纳|保管)"
)
_AS_SUBJECT = re.compile(rf"(?:^|，)({_CHINESE_PARTY})(?=应|须|不得|可以|负责[^人])")
_OFFICE = re.compile(
    "(?:部门|机构|政府|委员会|法院|机关|中心|工会|经理|总监|主管|领导|负责人|[部处科室长])$"
)
_VAGUE = re.compile("有关|相关|任何|上述|[本该各原]|^[过批]|^.$")


def party_in(text: str) -> re.Match[str] | None:
    """Find the one party that a rule gives a role, as in "approved by the Finance Director"."""
    found = list(_IN_A_ROLE.finditer(text))
    if len(found) != 1:
        return None
    name = found[0]["english"] or found[0]["chinese"]
    is_clear = text.count(name) == 1 and not _VAGUE.search(name)
    return re.search(re.escape(name), text) if is_clear else None


def parties_in(text: str) -> list[str]:
    """List every party that a text gives a role or a duty."""
    in_roles = [found["english"] or found["chinese"] for found in _IN_A_ROLE.finditer(text)]
    return [name for name in in_roles + _AS_SUBJECT.findall(text) if not _VAGUE.search(name)]


def are_alike(one: str, other: str) -> bool:
    """Whether both parties are offices or officers, or neither is. Only then can they be mixed up."""
    return bool(_OFFICE.search(one)) == bool(_OFFICE.search(other))
