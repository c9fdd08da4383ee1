"""The few facts of Chinese and English grammar that question writing needs.

These are closed classes of words, such as pronouns. What a text means is left to the models.
"""

import re

from ragq.language import HAN, language_of, sentences

_CONNECTIVE = re.compile(
    r"(?:However|Moreover|Furthermore|Nevertheless|Additionally|Similarly|Also|Finally|Therefore"
    r"|In addition), |However (?=if|when)|(?:但是|但|然而|同时|另外|此外|因此)，?"
)
_POINTS_BACK = re.compile(
    r"(?i)^\W*(?:he|she|it|they|that|those|his|her|its|their|but|and|or|then|thus|so|yet|both|other"
    r"|another|instead|otherwise|for (?:example|instance)|if (?:so|not|it|they))\b"
    r"|\b(?:this|these|such(?! as)|here|the (?:same|former|latter))\b"
    r"|^(?:[他她它而也又则并且]|其(?!他)|所以|否则|例如|逾期|对此)|(?<!应)该|[这此]|其中"
)
_REFERENCE = re.compile(
    r"(?i)\bthe above\b|\b(?:table|figure|shown|described|mentioned|listed|see) (?:above|below)\b"
    r"|\b(?:the|this) (?:text|passage|excerpt|paragraph|page)\b"
    r"|\b(?:figure|table|section|chapter|article|paragraph|clause|step|appendix) \(?\d"
    r"|\b(?:all|none) of (?:the above|these)\b"
    r"|上文|上述|前述|前[两二三]?[款条项]|本[条款章节](?!例)|文中|本文|[上下][图表]|[图表] ?\d|这段"
    r"|以上(?:都|均|皆|选项)|第[一二三四五六七八九十百零\d]+[条款项]"
)
_YES_OR_NO = re.compile(
    r"(?i)(?:^|, )(?:is|are|was|were|do|does|did|can|could|may|must|should|will|would|has|have)\b"
    r"|是否|能否|可否|吗"
)
_ASKS_WHICH = re.compile(r"(?i)\b(?:what|which|who|whom|whose|how)\b|多少|谁|哪")
_QUESTION_WORD = re.compile(
    r"(?i)\b(?:how (?:many|much|long|soon|often)|how|what|which|who(?:m|se)?|when|where|why)\b"
    r"|多[少久长]|几|谁|哪|什么|如何|怎[么样]|何"
)
_SAME_SENSE = {
    "which": "what",
    "whom": "who",
    "几": "多少",
    "怎么": "如何",
    "怎样": "如何",
    "什么": "哪",
}
_MODAL = re.compile(r"(?i)\b(?:must|shall|should|may|do not|never|always)\b|应|须|不得|禁止|可以")
_THIS_DOCUMENT = re.compile("(?<![基成根版样])本(?:法(?![院律人])|条例|办法|制度)")


def as_statement(clause: str) -> str:
    """Make a sentence of a clause: drop a connective that opens it, and end it with a full stop."""
    if connective := _CONNECTIVE.match(clause):
        rest = clause[connective.end() :]
        clause = rest[:1].upper() + rest[1:]
    return re.sub("；$", "。", clause)


def with_title(text: str, title: str) -> str:
    """Name the document where a Chinese rule says "this law"."""
    return _THIS_DOCUMENT.sub(lambda _: f"《{title}》", text, count=1)


def question_word(stem: str) -> str:
    """Give the word that says what kind of thing a stem's last sentence asks for."""
    found = _QUESTION_WORD.findall(sentences(stem)[-1])
    word = found[-1].casefold() if found else ""
    return _SAME_SENSE.get(word, word)


def is_catch_all(item: str) -> bool:
    """Whether a list's item is only "and any other", which nobody can be asked to recall."""
    return bool(re.search(r"(?i)^(?:any |all )?other\b|^其他|的其他.{2,4}$", item))


def names_several_things(text: str) -> bool:
    return len(re.findall("、|, (?:and|or) |以及|或者", text)) >= 2 or ", and " in text


def as_question(statement: str) -> str:
    return statement.rstrip(".。") + language_of(statement).question_mark


def leans_on_earlier_words(sentence: str) -> bool:
    """Whether a sentence points back, as "It must be signed" does."""
    return bool(_POINTS_BACK.search(sentence))


def refers_elsewhere(text: str) -> bool:
    """Whether a text names a part of a document, which a trainee in an exam cannot see."""
    return bool(_REFERENCE.search(text))


def has_modal(text: str) -> bool:
    """Whether a text says what must, may or must not be done."""
    return bool(_MODAL.search(text))


def is_object(name: str, sentence: str) -> bool:
    """Whether a name follows a verb or preposition in a Chinese sentence."""
    return bool(re.search(f"[{HAN}]{re.escape(name)}", sentence))


def is_negative(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:not|no|never|cannot)\b|n['’]t\b|[不未没无禁勿]", text))


def is_open_question(stem: str) -> bool:
    """Whether a stem asks one question, at its end, which yes or no does not answer."""
    if len(re.findall("[?？]", stem)) != 1 or not stem.endswith(("?", "？")):
        return False
    question = sentences(stem)[-1]
    is_yes_or_no = _YES_OR_NO.search(question) and not _ASKS_WHICH.search(question)
    return bool(question_word(question)) and not is_yes_or_no
