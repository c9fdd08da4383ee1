import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from ragq.app import App
from ragq.config import Settings
from ragq.errors import BadRequest
from ragq.pipelines.answer.bypass import bypass
from ragq.pipelines.answer.retrieval import Hit
from ragq.pipelines.answer.understand import Understanding
from ragq.pipelines.evaluation import metrics, report
from ragq.pipelines.evaluation.compare import compare
from ragq.pipelines.evaluation.judged import average_precision
from ragq.pipelines.evaluation.labels import is_right
from ragq.pipelines.evaluation.records import Excerpt, Record
from ragq.pipelines.evaluation.sets import load_set
from ragq.store.chunks import Chunk

IDS = st.sampled_from("abcdefghijklmnop")
LIMITS = App(Settings()).limits


@given(st.lists(IDS, min_size=1, max_size=20), st.dictionaries(IDS, st.integers(1, 3), min_size=1))
def test_ranking_metrics_equal_trec_eval(retrieved, grades):
    run = {id_: 100.0 - rank for rank, id_ in enumerate(list(dict.fromkeys(retrieved))[:10])}
    measures = {"success.1,3,5,10", "recall.1,3,5,10", "recip_rank", "ndcg_cut.10"}
    theirs = pytrec_eval.RelevanceEvaluator({"q": grades}, measures).evaluate({"q": run})["q"]
    names = {"mrr@10": "recip_rank", "ndcg@10": "ndcg_cut_10"}
    for name, value in metrics.ranking(retrieved, grades).items():
        assert value == pytest.approx(
            theirs[names.get(name) or name.replace("hit", "success").replace("@", "_")]
        )


def test_five_chunks_give_two_lists():
    per_chunk = ["PROD_PHONE_001", "PROD_PHONE_001", "POLICY_RETURN_002", "PROD_PHONE_003", None]
    documents = ["PROD_PHONE_001", "POLICY_RETURN_002", "PROD_PHONE_003"]
    record = Record(query_id="q", query="q", retrieved_context_doc_ids=per_chunk)
    assert (
        Record.model_validate_json(record.model_dump_json()).retrieved_context_doc_ids == per_chunk
    )
    hits = [Hit(Chunk("text", path=f"c/{name}.md"), 1, 1, 1, 0, "q") for name in per_chunk[:4]]
    found = bypass(Understanding("q", None, hits=hits))
    assert (found.retrieved_context_doc_ids, found.retrieved_doc_ids) == (per_chunk[:4], documents)


def test_average_precision_weighs_early_chunks_more():
    assert [average_precision(v) for v in ([True, False], [False, True], [False])] == [1, 0.5, 0]


def run_with(misses, **fields):
    records = (
        Record(
            query_id=str(n),
            query="<b>q</b>",
            expected_doc_ids=["a"],
            retrieved_doc_ids=["b" if n in misses else "a"],
            has_kb=True,
            **fields,
        )
        for n in range(40)
    )
    return {record.query_id: record for record in records}


def test_compare_tells_a_regression_from_noise():
    noise = compare(run_with({1, 2}), run_with({2, 3, 4}))
    assert (noise.has_regression, [each.query_id for each in noise.worse]) == (False, ["3", "4"])
    assert compare(run_with(()), run_with(range(10))).has_regression
    assert not compare(run_with(range(10)), run_with(())).has_regression


def test_scores_by_group_and_a_report_in_which_text_stays_text():
    records = list(
        run_with(range(10), intent_l2="leave", intent_leaf_ids=["pay"], difficulty="easy").values()
    )
    scores = metrics.score(records, [], None)
    assert scores.by_difficulty["easy"]["hit@5"] == 0.75
    assert dict(scores.confusions[0]) == {"expected": "leave", "got": "pay", "count": 40}
    page = report.render(scores, records)
    assert "&lt;b&gt;q" in page and "<b>q" not in page


def test_sets_in_each_format(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"query_id": 1, "query": "年假？", "expected_doc_ids": ["x", "y"], "difficulty": null}\r\n\r\n',
        "utf-8-sig",
    )
    (tmp_path / "a.csv").write_bytes(
        "我的评测集\nQuery ID,query,expected_doc_ids,requires_rag\n1,年假？,x；y,是\n".encode("gbk")
    )
    (tmp_path / "queries.jsonl").write_text('{"_id": "1", "text": "年假？"}')
    (tmp_path / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n1\tx\t2\n1\ty\t1\n1\tz\t0\n")
    for path in (tmp_path / "a.jsonl", tmp_path / "a.csv", tmp_path):
        (query,) = load_set(path, LIMITS)
        assert (query.query_id, query.query, query.expected_doc_ids, query.requires_rag) == (
            "1",
            "年假？",
            ["x", "y"],
            True,
        )
    (tmp_path / "a.jsonl").write_text('{"query_id": "1", "query": "a"}\n{"query_id": "2"}')
    with pytest.raises(BadRequest, match="Line 2: query"):
        load_set(tmp_path / "a.jsonl", LIMITS)


@pytest.mark.parametrize(
    ("answer", "spelling", "expected"),
    [
        ("It is 1,200 dollars [1].", "1200", True),
        ("年假为 15 天。", "15天", True),
        ("年假为15天。", "5天", False),
        ("年假为十五天。", "五天", False),
        ("It is 2.5 days.", "2", False),
        ("See the handbook [2].", "2", False),
    ],
)
def test_a_figure_is_right_only_when_it_stands_whole(answer, spelling, expected):
    assert is_right(answer, [[spelling]]) is expected


def test_reach_right_and_the_models_own_refusals(tmp_path):
    (tmp_path / "set.jsonl").write_text(
        '{"id": "1", "kind": "fact", "question": "q", "documents": ["a"], '
        '"evidence": ["six months"], "answers": [["6", "six"], ["months"]]}\n'
        '{"id": "2", "kind": "unanswerable", "question": "q"}'
    )
    fact, unanswerable = load_set(tmp_path / "set.jsonl", LIMITS)

    def scored(query, text, **fields):
        excerpts = [Excerpt(doc_id="a", text=text)]
        return metrics.summarise([Record(**dict(query), excerpts=excerpts, **fields)])

    good = scored(fact, "It lasts six\nmonths.", answer="Six months.")
    assert (good["reach"], good["right"], good["false_refusal_rate"]) == (1, 1, 0)
    assert good["evidence_p50_bytes"] == 20
    bad = scored(fact, "It lasts.", answer="The text does not say.", refused=True)
    assert (bad["reach"], bad["right"], bad["false_refusal_rate"]) == (0, 0, 1)
    refused = scored(unanswerable, "", answer="The text does not say.", refused=True)
    assert refused["true_refusal_rate"] == 1 and "false_refusal_rate" not in refused
