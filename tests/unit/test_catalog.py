import ast
import pickle
import re
import tomllib
from pathlib import Path
from string import Formatter

import ragq
from ragq.language import CHINESE, ENGLISH, LANGUAGES, catalog, message

SOURCE = [ast.parse(file.read_text()) for file in Path(ragq.__file__).parent.rglob("*.py")]
NODES = [node for module in SOURCE for node in ast.walk(module)]


def placeholders(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


def test_every_message_is_worded_once_in_each_language_with_the_same_placeholders():
    keys = [
        key for file in catalog.FOLDER.glob("*.toml") for key in tomllib.loads(file.read_text())
    ]
    assert sorted(keys) == sorted(catalog.entries())
    for key, wordings in catalog.entries().items():
        assert wordings.keys() - {"default"} == {language.code for language in LANGUAGES}, key
        assert all(placeholders(each) == placeholders(wordings["en"]) for each in wordings.values())


def test_the_code_asks_only_for_messages_that_exist_and_fills_their_placeholders():
    calls = [
        node
        for node in NODES
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] == "message"
        and node.args
        and isinstance(node.args[0], ast.Constant)
    ]
    assert calls
    for call in calls:
        given = {keyword.arg for keyword in call.keywords}
        wanted = placeholders(catalog.entries()[call.args[0].value]["en"])
        assert None in given or wanted <= given, ast.unparse(call)


def test_every_message_is_used():
    strings = {node.value for node in NODES if isinstance(node, ast.Constant)}
    for template in Path(ragq.__file__).parent.rglob("*.html"):
        strings |= set(re.findall(r'words\("(\w+)"', template.read_text()))
    assert catalog.entries().keys() - strings == set()


def test_a_message_keeps_its_languages_across_processes_and_its_values_stay_text():
    sent = pickle.loads(pickle.dumps(message("collection_not_empty", name="{x}", count=3)))
    assert sent == ENGLISH.message("collection_not_empty", name="{x}", count=3)
    assert sent.translated("zh") == CHINESE.message("collection_not_empty", name="{x}", count=3)
    assert "{x}" in sent and "{x}" in sent.translated("zh") != sent
