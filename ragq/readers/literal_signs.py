"""Keep the signs that people type for their own sake, and that Markdown would take for markup."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_inline import StateInline

_ARITHMETIC = re.compile(
    r"""(?<=[^\s*]) \* (?=[\w(（$¥])     # a product: 60*40*30, 长*宽*高
      | (?<=[0-9a-z)]) \*\* (?=[0-9(])  # a power: 2**10
    """,
    re.VERBOSE,
)
# "> 1. Stop" is a quoted list, and not a comparison.
_COMPARISON = re.compile(r">=|> ?[$¥￥€£]?-?\d(?!\d*[.)] )")
_BLOCKS_THAT_A_QUOTATION_ENDS = ["paragraph", "reference", "blockquote", "list"]


def greater_than_plugin(parser: MarkdownIt) -> None:
    """Have a parser read the sign in ">10 days: director" as text, and not as a quotation."""
    parser.block.ruler.at("blockquote", _quotation, {"alt": _BLOCKS_THAT_A_QUOTATION_ENDS})


def arithmetic_plugin(parser: MarkdownIt) -> None:
    """Have a parser keep the asterisks of 60*40*30, which as emphasis would leave 604030."""
    parser.inline.ruler.before("emphasis", "arithmetic", _arithmetic)


def _arithmetic(state: StateInline, silent: bool) -> bool:
    found = _ARITHMETIC.match(state.src, state.pos)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _quotation(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    is_comparison = _COMPARISON.match(state.src, state.bMarks[line] + state.tShift[line])
    return not is_comparison and blockquote(state, line, end_line, silent)
