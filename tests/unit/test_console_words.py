"""What the type check cannot see in the console's word files."""

import re

from tests.support.browser import translations


def blanks(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_a_chinese_text_has_no_blank_that_the_english_one_lacks():
    pairs = [(english, each) for english, chinese in translations().items() for each in chinese]
    assert len(pairs) > 100
    # The English form for a count of one may spell that number out.
    assert [pair for pair in pairs if blanks(pair[1]) - blanks(pair[0]) - {"count"}] == []
