"""Put every embedding model's cosines on one scale, so that weights and thresholds carry over.

One model gives unrelated texts 0.05 and another 0.75. A few questions with their answers show where.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ragq.language import CHINESE, ENGLISH, Language

SMALLEST_SPAN = 0.05

_ENGLISH = {
    "When is the library open?": "Visitors may use the reading rooms from nine until six on weekdays.",
    "How do bees make honey?": "Workers gather nectar and fan it in the comb until the water is gone.",
    "What does a mortgage cost?": "Home loans carry a fixed interest rate of four percent a year.",
    "Why did the bridge collapse?": "Rust had weakened the steel cables that held up the span.",
    "Who won the football final?": "The home team took the cup with a goal in the last minute.",
    "How do I reset my router?": "Hold the button on the back of the device down for ten seconds.",
    "What treats a fever?": "Rest, fluids and paracetamol bring a high temperature down.",
    "Where does rice grow best?": "The crop needs flooded fields and a warm, wet summer.",
}
_CHINESE = {
    "图书馆什么时候开门？": "读者可在工作日九点至十八点使用阅览室。",
    "蜜蜂怎样酿蜜？": "工蜂采回花蜜后，在巢中不断扇风，使水分蒸发。",
    "房贷要花多少钱？": "住房贷款实行固定利率，每年百分之四。",
    "大桥为什么倒塌？": "锈蚀削弱了承受桥面重量的钢索。",
    "足球决赛谁赢了？": "主队凭借最后一分钟的进球捧起了奖杯。",
    "路由器如何重置？": "按住设备背面的按钮十秒钟即可恢复出厂设置。",
    "发烧怎么治？": "休息、多喝水并服用退热药可以降低体温。",
    "水稻适合种在哪里？": "这种作物需要灌水的田地和温暖多雨的夏季。",
}


@dataclass(frozen=True)
class Scale:
    unrelated: float
    span: float

    def similarity(self, cosine: float) -> float:
        """0 for unrelated texts; 1 for a question and a sentence that answers it."""
        return (cosine - self.unrelated) / self.span


def measure_scales(
    cosines_of: Callable[[list[str], list[str]], np.ndarray],
) -> dict[Language, Scale]:
    """Measure a model's scale in each language, from its cosines of questions with answers.

    The languages share the widest span. In a language that the model hardly knows, the gap is
    mostly noise, and must not be magnified.
    """
    floors, span = {}, SMALLEST_SPAN
    for language, pairs in ((ENGLISH, _ENGLISH), (CHINESE, _CHINESE)):
        cosines = cosines_of(list(pairs), list(pairs.values()))
        floors[language] = float(cosines[~np.eye(len(pairs), dtype=bool)].mean())
        span = max(span, float(cosines.diagonal().mean()) - floors[language])
    return {language: Scale(floor, span) for language, floor in floors.items()}
