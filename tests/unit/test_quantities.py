from datetime import date, time

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragq.language.quantities import conflicts, quantities, respelled, sole_quantity, unsupported

seeded = settings(derandomize=True, max_examples=150, deadline=None)

# The spellings in a row are one quantity, and no two rows are.
ROWS = [
    "90 minutes|1.5 hours|an hour and a half|1 hour 30 minutes|一个半小时|1小时30分钟|1½ hrs|90min|1h30m",
    "half an hour|半小时|半个小时|三十分鐘|30 mins|1800 s",
    "7 months|七个月|seven months",
    "7 years|七年|84 months|7-year",
    "1 month|一个月",
    "30 days|三十天|30日",
    "18 months|一年半|one and a half years",
    "3 working days|三个工作日|3 business days",
    "3 days|72h|三天",
    "5万元|五万元|50000元|¥50,000|５００００元|RMB 50k|伍萬元|50 thousand yuan",
    "35000元|3万5元|三万五千元|3.5万元",
    "$50,000|fifty thousand dollars|USD50000|5万美元",
    "$1.5m|1.5 million dollars|150万美元",
    "500 kg|半吨|half a tonne|1000斤|五百千克|0.5t",
    "500斤|250公斤",
    "15%|百分之十五|fifteen per cent|15 percent|150‰",
    "100%|百分之百",
    "-18°C|零下18度|minus 18 degrees|−18℃|-0.4°F",
    "18°C|十八摄氏度",
    "3 m|three metres|300cm|3米",
    "3 feet|1 yard",
    "10⁴|10000|10^4|1×10⁴|一万|ten thousand",
    "104|一百零四|one hundred and four",
    "3.5|三点五|three point five|3.50|7/2",
    "9:00|09:00|09:00:00|9am|9 a.m.|九点|上午9点|nine o'clock|９：００",
    "8点半|8:30|八点三十分|8时30分|half past eight|8.30am",
    "21:00|9 pm|晚上九点|9:00 PM",
    "noon|12:00|中午12点|12pm",
    "2024-03-01|2024年3月1日|1 March 2024|March 1st, 2024|2024/3/1|二〇二四年三月一日|1-Mar-2024",
    "25/12/2024|12/25/2024|2024.12.25",
    "3月1日|1st of March|三月一号",
    "Friday|周五|星期五",
]


def test_the_spellings_of_a_quantity_are_equal_and_no_others_are():
    read = {spelling: (row, sole_quantity(spelling)) for row in ROWS for spelling in row.split("|")}
    assert [spelling for spelling, (_, quantity) in read.items() if not quantity] == []
    mistaken = [
        (one.text, other.text)
        for row, one in read.values()
        for other_row, other in read.values()
        if one.equals(other) != (row == other_row)
    ]
    assert mistaken == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Model XR-200 emits CO2 [1]; see v2.1 and 10.0.0.1.", []),
        ("1. Stop\n2) Look\n3、听", []),
        ("千万不要统一处理，这十分重要，一旦发生要一起上报。", []),
        ("One of them may, once a day, march on.", []),
        ("每周三次，每次20分钟", ["三", "20分钟"]),
        ("第十二条：罚款3至5万元", ["第十二", "3", "5万元"]),
        ("Open 9:00-17:30, at 2-8°C.", ["9:00", "17:30", "2", "8°C"]),
        ("满1年，5天", ["1年", "5天"]),
        ("It takes 5 men 3 months.", ["5", "3 months"]),
    ],
)
def test_what_counts_as_a_quantity(text, expected):
    assert [each.text for each in quantities(text) if not each.is_incidental] == expected


@pytest.mark.parametrize(
    ("evidence", "borne_out", "not_borne_out"),
    [
        ("Keep them for 7 years.", ["seven years", "84个月", "7"], ["7 months", "8 years"]),
        ("罚款3至5万元", ["30000元", "5万元"], ["3元", "$50,000"]),
        ("In 3-5 working days.", ["3 days", "5个工作日"], ["4 days", "5 hours"]),
        ("From 1 May 2024.", ["2024", "2024年5月", "May 1"], ["2 May", "2023年"]),
        ("| Grade | Days |\n| A | 15 |", ["15 days"], ["16 days"]),
        ("We close at 5:30.", ["17:30", "下午五点半"], ["5:00"]),
    ],
)
def test_a_claim_is_checked_against_its_evidence(evidence, borne_out, not_borne_out):
    claims = borne_out + not_borne_out
    assert [claim for claim in claims if unsupported(claim, evidence)] == not_borne_out


def test_a_conflict_is_one_quantity_in_the_place_of_another():
    source = "Store 5 kg for 7 years."
    ((claimed, original),) = conflicts("Store 5000 g for seven months.", source)
    assert (claimed.text, original.text) == ("seven months", "7 years")
    assert not conflicts("Store it for 7 years, and check it every 6 months.", source)
    assert not conflicts("Store it at 4°C.", source)


def test_equal_quantities_are_respelled_and_others_are_left():
    assert respelled("最多半吨，放2天", "500公斤，3天") == "最多500公斤，放2天"
    assert respelled("72 hours", "3 to 5 days") == "72 hours"


@seeded
@given(st.integers(1, 10**9))
def test_any_amount_reads_alike_in_digits_and_characters(amount):
    for spelling in (f"{amount}元", f"¥{amount:,}", f"{cn2an.an2cn(amount)}元"):
        assert sole_quantity(spelling).readings[0] == ("money CNY", amount)


@seeded
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.times(time(0), time(23, 59)))
def test_any_date_and_time_reads_alike_in_each_spelling(day, moment):
    days = [
        f"{day}",
        f"{day:%d %B %Y}",
        f"{day:%b %d, %Y}",
        f"{day.year}年{day.month}月{day.day}日",
    ]
    times = [f"{moment:%H:%M}", f"{moment:%I:%M %p}", f"{moment.hour}点{moment.minute}分"]
    for spellings in (days, times):
        assert len({sole_quantity(each).readings[0] for each in spellings}) == 1


@seeded
@given(
    st.lists(
        st.sampled_from([*"0159.,:/-^⁴½ 万千一两十点半月日年分之%$第İ\n", "one ", "am", "May "])
    )
)
def test_any_text_gives_quantities_that_are_in_it_and_do_not_overlap(pieces):
    text, end = "".join(pieces), 0
    for each in quantities(text):
        assert end <= each.start < each.end and text[each.start : each.end] == each.text
        end = each.end
