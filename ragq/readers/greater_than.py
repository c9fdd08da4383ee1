"""Keep the sign of a line such as ">10 days: director", which Markdown takes for a quotation."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote

# "> 1. Stop" is a quoted list, and not a comparison.
_COMPARISON = re.compile(r">=|> ?[$¥￥€£]?-?\d(?!\d*[.)] )")
_BLOCKS_THAT_A_QUOTATION_ENDS = ["paragraph", "reference", "blockquote", "list"]


def greater_than_plugin(parser: MarkdownIt) -> None:
    """Have a parser read `>` before a figure as text."""
    parser.block.ruler.at("blockquote", _quotation, {"alt": _BLOCKS_THAT_A_QUOTATION_ENDS})


def _quotation(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    is_comparison = _COMPARISON.match(state.src, state.bMarks[line] + state.tShift[line])
    return not is_comparison and blockquote(state, line, end_line, silent)
