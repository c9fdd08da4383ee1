"""The few facts of Chinese and English grammar that question writing needs.

These are closed classes of words, such as pronouns. What a text means is left to the models.
"""

import re
from itertools import takewhile

from ragq.language import NEGATION, sentences, subject_terms, terms

_CONNECTIVE = re.compile(
    r"(?:However|Moreover|Furthermore|Nevertheless|Additionally|Similarly|Also|Finally|Therefore"
    r"|In addition), |However (?=if|when)|(?:但是|但|然而|同时|另外|此外|因此)，?|Note: |注意?："
)
_POINTS_BACK = re.compile(
    r"(?i)^\W*(?:he|she|it|they|that|those|his|her|its|their|but|and|or|then|thus|so|yet|both|other"
    r"|another|instead|otherwise|next|if (?:so|not|it|they))\b"
    r"|\b(?:this|these|such(?! as)|here|still|also|again|the (?:same|former|latter))\b"
    r"|^(?:[他她它而也又则并且]|其(?!他)|所以|否则|逾期|对此)|(?<!应)该|[这此]|其中|[还仍][应须需可不]"
)
_REFERENCE = re.compile(
    r"(?i)\bthe (?:above|following)\b|\b(?:table|figure|shown|described|defined|mentioned|listed|see)"
    r" (?:above|below)\b|\b(?:the|this) (?:text|passage|excerpt|paragraph|page)\b"
    r"|\b(?:figure|table|section|chapter|article|paragraph|clause|step|appendix) \(?\d"
    r"|\b(?:all|none) of (?:the above|these)\b"
    r"|上文|上述|前述|前[两二三]?[款条项]|本[条款章节](?!例)|文中|本文|[上下][图表]|[图表] ?\d|这段"
    r"|以上(?:都|均|皆|选项)|第[一二三四五六七八九十百零\d]+[条款项]|(?:下列|如下|^以下)(?!哪)"
)
_YES_OR_NO = re.compile(
    r"(?i)(?:^|, )(?:is|are|was|were|do|does|did|can|could|may|must|should|will|would|has|have)\b"
    r"|是否|能否|可否|吗"
)
_QUESTION_WORD = re.compile(
    r"(?i)\b(?:how|what|which|who(?:m|se)?|when|where)\b|多[少久长]|几|谁|哪|什么|如何|怎[么样]|何"
)
_BINDS = re.compile(
    r"(?i)\b(?:must|shall|should|cannot|do not|don['’]t|never|always|ha(?:ve|s) to|needs?|requires?"
    r"|required|entitled|eligible|allowed|prohibited|(?:you|employees?|staff) (?:can|may|get"
    r"|receive|will))\b|(?<![相对供反适响效])应|须|需|不得|不能|不准|禁|可以|有权|勿|不要|享[有受]|不超过"
)
# An order opens with its verb. That is known by the word after it, or as one of the commonest.
_ORDER = re.compile(
    r"(?i)(?:^|, )(?:please |always |immediately )?(?!(?:if|when|while|where|once|as|in|on|at|for|to|by|with|from|after"
    r"|before|during|unless|until|under|since|because|although|and|or|but|all|of|\w+ing|\w+[^s]s) )"
    r"[a-z]+ (?:the|an?|your|all|any|each|sure|off|on|up|only|it|them)\b"
    r"|^(?:wear|use|keep|check|report|inspect|clean|remove|ensure|notify|contact|call|stop|wash"
    r"|store|submit|obtain|disconnect|wait|close|press) (?!of |is )"
)
_OPENING_CONDITION = re.compile(
    r"(?:If|When|Whenever|Where|Once|After|Before|While|During|In case|In the event)\b.+?, "
    r"|[^；。]+?[的时后前]，"
)
_OWN_SUBJECT = re.compile(
    r"(?!(?:The|You|Your|We|Our|If|When|Once|After|Before)\b)[A-Z]"
    r"|(?![对在经由因按从])[^，\x00-\x7f]{2,12}(?:应|须|不得|可以|有权)"
)
_MODAL = re.compile(r"(?i)\b(?:must|shall|should)\b|应当|应该|须|不得")
_OF_GOVERNMENT = re.compile(r"[^，]*?(?:国务院|人民政府)[^，]{0,16}?(?:应当|可以|负责)")
_DISMISSIVE = re.compile(
    r"(?i)\b(?:ignore|continue|nothing|anyway|regardless)\b|继续|忽[略视]|随意|任意|放弃"
)
_BANS_LIFTED = (
    (r"^(?:Do not|Don['’]t|Never) ", "You may "),
    (r"\b(?:must|shall|may|should) not\b", "may"),
    ("不得|严禁|禁止|请勿|切勿", "可以"),
)
_THIS_DOCUMENT = re.compile("(?<![基成根版样])本(?:法(?![院律人])|条例|办法|制度|规定)")


def as_statement(clause: str, title: str) -> str:
    """Make a sentence of a clause, with no opening connective, and a title for "this law"."""
    if connective := _CONNECTIVE.match(clause):
        clause = capitalised(clause[connective.end() :])
    clause = _THIS_DOCUMENT.sub(lambda _: f"《{title}》", clause)
    return re.sub("；$", "。", clause)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def opening_condition(sentence: str) -> str:
    """Give the words that open a sentence and say when it applies, such as "If it rains, "."""
    condition = _OPENING_CONDITION.match(sentence)
    return condition[0] if condition else ""


def binds(text: str) -> bool:
    """Whether a text says what must, may or must not be done, and does not only describe."""
    return bool(_BINDS.search(text) or _ORDER.search(text))


def is_order(clause: str) -> bool:
    """Whether an English clause opens with a verb that tells the reader what to do."""
    return bool(_ORDER.match(clause))


def binds_government(rule: str) -> bool:
    """Whether a Chinese law's rule is addressed to the government, and not to anyone at work."""
    return bool(_OF_GOVERNMENT.match(rule))


def before_the_ruling(situation: str) -> str:
    """Cut a situation off before the clause in which it goes on to say what must be done."""
    clauses = re.split("(?<=[,，])", situation)
    return "".join(takewhile(lambda clause: not _MODAL.search(clause), clauses)).rstrip(",，.。")


def ban_lifted(rule: str) -> str:
    """Turn a rule that is one plain ban into a permission. Any other rule gives ""."""
    is_plain = not re.search(r"[,;，；\d]|\b(?:any|or|unless|as|because)\b|任何", rule)
    for ban, permission in _BANS_LIFTED if is_plain else ():
        lifted, count = re.subn(ban, permission, rule)
        if count == 1 and not is_negative(lifted):
            return lifted
    return ""


def as_claim(rule: str) -> str:
    """Put a ban that is an order, such as "Do not run.", into words that can be true or false."""
    return re.sub(r"^(?:Do not|Don['’]t|Never) ", "You must not ", rule)


def has_own_subject(sentence: str) -> bool:
    """Whether a sentence opens with what it is about, as "Screens lock after 5 minutes" does."""
    return bool(_OWN_SUBJECT.match(sentence))


def leans_on_earlier_words(sentence: str) -> bool:
    """Whether a sentence points back, as "It must be signed" does."""
    return bool(_POINTS_BACK.search(sentence))


def refers_elsewhere(text: str) -> bool:
    """Whether a text names a part of a document, which a trainee in an exam cannot see."""
    return bool(_REFERENCE.search(text))


def announces_a_list(lead: str) -> bool:
    return bool(re.search(r"(?i)\b(?:following|these|follows)\b|下列|以下|如下|事项", lead))


def is_fragment(sentence: str) -> bool:
    """Whether it is only a condition, a time or an example, and so no rule."""
    if re.match("For (?:example|instance)|例如|比如", sentence):
        return True
    opening = r"(?i)(?:\w+ly, )?(?:after|before|at|on|by|within|in|for|up to|if|when) [^,]*"
    return sentence[:-1].endswith("的") or bool(re.fullmatch(opening, sentence))


def is_catch_all(item: str) -> bool:
    """Whether a list's item is only "and any other", which nobody can be asked to recall."""
    return bool(re.search(r"(?i)^(?:any |all )?other\b|^其他|的其他.{2,8}$", item))


def is_negative(text: str) -> bool:
    return bool(NEGATION.search(text))


def is_dismissive(answer: str) -> bool:
    """Whether an answer is only not to bother, which no trainee would choose."""
    return is_negative(answer) or bool(_DISMISSIVE.search(answer))


def is_open_question(stem: str) -> bool:
    """Whether a stem asks one question, at its end, which yes or no does not answer."""
    if len(re.findall("[?？]", stem)) != 1 or not stem.endswith(("?", "？")):
        return False
    question = sentences(stem)[-1]
    return bool(_QUESTION_WORD.search(question)) and not _YES_OR_NO.search(question)


def share_kept(text: str, within: str) -> float:
    """Give the share of a text's subject terms that another text has too."""
    wanted = set(subject_terms(text))
    return len(wanted & set(terms(within))) / max(len(wanted), 1)
