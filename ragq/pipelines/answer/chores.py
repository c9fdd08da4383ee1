"""Telling a front end's chores from a person's questions.

Front ends ask the model that a chat uses for the chat's title, tags, follow-ups and search queries.
Such a chore is about the conversation, so it is not searched. A question that is taken for a chore
would be answered with no evidence, so both its form and its meaning must say that it is one.
"""

import re
from collections.abc import Callable

from ragq.language import sentences, size

SYSTEM = "Do as the message asks, briefly."
MOST_TOKENS = 400
OPENING_SIZE = 60
"""Sentences are added to an opening until it is about this many English letters long."""
OPENING_CHARACTERS = 300
# A turn of a transcript starts with its role in the chat API: as a label, a tag or a JSON value.
_TURN = re.compile(
    r"""(?im)^\W{0,4}(?:user|human|用户)\W{0,2}[:：]|<user>|role\W{1,5}user\b""",
)
# A transcript that ends with the assistant's bare label asks for the reply to its last turn.
_CUE_FOR_A_REPLY = re.compile(r"(?i)\n\W{0,4}(?:assistant|ai|bot|助手)\W{0,2}[:：]\W{0,4}$")


def is_chore(
    asked: str,
    system: str,
    has_history: bool,
    is_streamed: bool,
    reads_as_chore: Callable[[str], bool],
) -> bool:
    """Say whether the user's last message, under this system message, is work on a conversation."""
    if _CUE_FOR_A_REPLY.search(asked):
        return False
    if transcript := _TURN.search(asked):
        instructions = [asked[: transcript.start()], system]
    else:
        # People watch their answers stream in, and a lone line has no conversation to work on.
        has_material = has_history or "\n" in asked
        instructions = [asked] if has_material and not is_streamed else []
    opening = next(filter(None, map(_opening, instructions)), "")
    is_an_order = bool(opening) and not opening.endswith(("?", "？"))
    return is_an_order and reads_as_chore(opening)


def _opening(text: str) -> str:
    """Give the first sentences, which is where a prompt says what it is for."""
    opening = ""
    for sentence in sentences(text[:OPENING_CHARACTERS]):
        opening = f"{opening} {sentence}".strip()
        if size(opening) >= OPENING_SIZE:
            break
    return opening
