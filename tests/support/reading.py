"""Reading a file in the test's own process, pictures and all."""

from ragq import readers
from ragq.readers.blocks import Limits

LIMITS = Limits(512, 2048, 10_000, 600, 6144)


def read_whole(file, limits=LIMITS):
    parsed = readers.parse(file, limits, {})
    if not parsed.unread_pictures:
        return parsed
    recognised = {key: readers.recognise(file, limits, key) for key in parsed.unread_pictures}
    return readers.parse(file, limits, recognised)


def text_of(parsed):
    return "\n".join(passage.text for passage in parsed.passages)
