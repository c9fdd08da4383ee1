"""The units that figures come with: each one's spellings, what it measures, and its size."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

_HOUR = 3600
_DAY = 24 * _HOUR
# Twelve months make a year and so do 365 days, but no number of days makes a month.
_YEAR = 365 * _DAY


@dataclass(frozen=True)
class Unit:
    kind: str
    """What it measures. Only units of one kind convert into each other."""
    size: Fraction
    zero: Fraction = Fraction(0)
    """Where its scale starts, for temperatures."""

    def in_base_units(self, figure: Fraction) -> Fraction:
        return (figure - self.zero) * self.size


# A spelling that is listed twice is ambiguous, and its first meaning is the likelier.
# A plural in -s is added to each English spelling of two letters or more.
_TABLE: list[tuple[str, Fraction | int | str, str]] = [
    ("length", "0.001", "mm|millimetre|millimeter|毫米"),
    ("length", "0.01", "cm|centimetre|centimeter|厘米|公分"),
    ("length", 1, "m|metre|meter|米"),
    ("length", 1000, "km|kilometre|kilometer|公里|千米"),
    ("length", "0.0254", "inch|inches|英寸"),
    ("length", "0.3048", "ft|foot|feet|英尺"),
    ("length", "0.9144", "yd|yard"),
    ("length", "1609.344", "mile|英里"),
    ("area", 1, "m²|m2|㎡|sqm|square metre|square meter|平方米|平米"),
    ("area", 10**6, "km²|km2|square kilometre|square kilometer|平方公里|平方千米"),
    ("volume", "0.001", "ml|millilitre|milliliter|毫升"),
    ("volume", 1, "l|litre|liter|升|公升"),
    ("volume", 1000, "m³|m3|cubic metre|cubic meter|立方米"),
    ("duration", "0.001", "ms|millisecond|毫秒"),
    ("duration", 1, "s|sec|second|秒|秒钟"),
    ("duration", 60, "min|minute|m|分钟|分"),
    ("duration", 900, "刻钟"),
    ("duration", _HOUR, "h|hr|hour|小时|个小时|钟头|个钟头"),
    ("duration", _DAY, "d|day|calendar day|天|日|自然日|个自然日|昼夜"),
    ("duration", 7 * _DAY, "wk|week|周|星期|个星期|礼拜|个礼拜"),
    ("duration", 14 * _DAY, "fortnight"),
    ("duration", Fraction(_YEAR, 12), "month|calendar month|个月|月"),
    ("duration", Fraction(_YEAR, 4), "个季度"),
    ("duration", _YEAR, "yr|year|年|周年|岁|周岁"),
    ("duration", 10 * _YEAR, "decade"),
    ("working time", _DAY, "working day|business day|workday|work day|工作日|个工作日"),
    ("money CNY", 1, "¥|rmb|cny|yuan|元|块|块钱|元人民币|人民币"),
    ("money USD", 1, "$|us$|usd|dollar|us dollar|buck|美元|美金"),
    ("money USD", "0.01", "cent|美分"),
    ("money EUR", 1, "€|eur|euro|欧元"),
    ("money GBP", 1, "£|gbp|pound|quid|英镑"),
    ("money JPY", 1, "jpy|yen|¥|日元"),
    ("money HKD", 1, "hk$|hkd|港元|港币"),
    ("mass", "0.000001", "µg|μg|mcg|microgram|微克"),
    ("mass", "0.001", "mg|milligram|毫克"),
    ("mass", 1, "g|gram|gramme|克"),
    ("mass", 500, "斤"),
    ("mass", 1000, "kg|kilo|kilogram|公斤|千克"),
    ("mass", 10**6, "t|ton|tonne|吨"),
    ("mass", "453.59237", "lb|pound|磅"),
    ("mass", "28.349523125", "oz|ounce|盎司"),
    ("share", "0.01", "%|percent|per cent|percentage point|个百分点"),
    ("share", "0.001", "‰"),
    ("share", "0.1", "成"),
    ("share", "0.000001", "ppm"),
    ("temperature", 1, "°c|℃|°|degree|degrees c|degrees celsius|celsius|摄氏度|度"),
    ("speed", 1, "km/h|kph|kmh|kilometres per hour|kilometers per hour|公里/小时|公里每小时"),
    ("speed", "1.609344", "mph|miles per hour|miles an hour"),
    ("speed", "3.6", "m/s|米/秒|米每秒"),
    ("data", 1, "byte|字节"),
    ("data", 2**10, "kb|kilobyte"),
    ("data", 2**20, "mb|megabyte|兆"),
    ("data", 2**30, "gb|gigabyte|g"),
    ("data", 2**40, "tb|terabyte|t"),
    ("voltage", 1, "v|volt|伏|伏特"),
    ("voltage", 1000, "kv|kilovolt|千伏"),
    ("current", "0.001", "ma|milliamp|毫安"),
    ("current", 1, "amp|ampere|安培"),
    ("power", 1, "w|watt|瓦"),
    ("power", 1000, "kw|kilowatt|千瓦"),
    ("energy", 1, "kwh|千瓦时|度"),
    ("pressure", 1, "kpa|千帕"),
    ("pressure", 100, "bar"),
    ("pressure", 1000, "mpa|兆帕"),
    ("loudness", 1, "db|decibel|分贝"),
    ("number", 1, "分"),
    ("number", 10**4, "w"),
    ("number", 10**6, "m"),
    ("number", 12, "dozen"),
]
_FAHRENHEIT = "°f|℉|degrees f|degrees fahrenheit|fahrenheit|华氏度"


def _by_spelling() -> dict[str, list[Unit]]:
    rows = [(Unit(kind, Fraction(size)), spellings) for kind, size, spellings in _TABLE]
    rows.append((Unit("temperature", Fraction(5, 9), zero=Fraction(32)), _FAHRENHEIT))
    units = defaultdict(list)
    for unit, spellings in rows:
        for spelling in spellings.split("|"):
            units[spelling].append(unit)
            if len(spelling) > 1 and spelling.isascii() and spelling[-1] not in "s$":
                units[spelling + "s"].append(unit)
    return dict(units)


UNITS = _by_spelling()
PLAIN_NUMBER = Unit("number", Fraction(1))

CURRENCY_SIGNS = "us$ hk$ $ ¥ € £ rmb cny usd eur gbp jpy hkd 人民币".split()
"""The units that may stand before their figure."""

MULTIPLIERS = {
    "k": 10**3,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "bn": 10**9,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
    "十万": 10**5,
    "百万": 10**6,
    "千万": 10**7,
    "亿": 10**8,
    "万亿": 10**12,
}

MEASURE_WORDS = "个次人名位件条项份张台辆种类级倍遍页层箱家只本套笔门道步折"
"""The Chinese words that show the numeral before them to be a count."""
