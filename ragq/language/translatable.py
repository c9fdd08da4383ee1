"""Fields of a record that hold a message, which is put into its reader's language last of all.

Pydantic would keep only the default wording in a `str` field. How a `Translatable` field is
written depends on the context of the dump:

    record.model_dump_json(context=for_reader("zh"))   in Chinese
    record.model_dump_json(context=FOR_STORAGE)        in every language; validating reads it back
    record.model_dump_json()                           in its default wording
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import (
    PlainSerializer,
    SerializationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from ragq.language.catalog import Message, pack, translate, unpack

Context = dict[str, Callable[[str], str]]
FOR_STORAGE: Context = {"word": pack}


def for_reader(code: str | None) -> Context:
    """Give the context for a reader of the language with this code, or of none in particular."""
    return {"word": partial(translate, code=code)}


def with_each_text(change: Callable[[str], str], data: Any) -> Any:
    """Copy plain data, changing each text in its lists and dictionaries. Records are left alone."""
    if isinstance(data, str):
        return change(data)
    if isinstance(data, list):
        return [with_each_text(change, each) for each in data]
    if isinstance(data, dict):
        return {name: with_each_text(change, each) for name, each in data.items()}
    return data


def _read(value: object, check_text: ValidatorFunctionWrapHandler) -> str:
    return value if isinstance(value, Message) else unpack(check_text(value))


def _write(value: Any, dump: SerializationInfo) -> Any:
    return with_each_text(dump.context["word"], value) if dump.context else value


Translatable = Annotated[str, WrapValidator(_read), PlainSerializer(_write, return_type=str)]
TranslatableData = Annotated[dict[str, Any], PlainSerializer(_write, return_type=dict[str, Any])]
"""Plain data that may have messages anywhere in it."""
