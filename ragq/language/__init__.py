"""What ragq knows of Chinese and English: their profiles, how to split them, and its messages."""

from ragq.language.catalog import Message, joined, message
from ragq.language.keywords import subject_terms, terms
from ragq.language.profiles import CHINESE, ENGLISH, LANGUAGES, Language, language_of
from ragq.language.splitting import LIST_MARKER, sentence_spans, sentences
from ragq.language.text import HAN, NEGATION, fold, han_count, size, squeeze

__all__ = [
    "CHINESE",
    "ENGLISH",
    "HAN",
    "LANGUAGES",
    "LIST_MARKER",
    "NEGATION",
    "Language",
    "Message",
    "fold",
    "han_count",
    "joined",
    "language_of",
    "message",
    "sentence_spans",
    "sentences",
    "size",
    "squeeze",
    "subject_terms",
    "terms",
]
