"""Uploading files."""

from pydantic import AliasChoices, Field

from ragq.config import DEFAULT_COLLECTION
from ragq.operations.access import Role
from ragq.operations.uploads import BatchUploaded, Placement, Uploaded
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.route import route
from ragq.shapes import Name, Submission

_ONE_FILE = form_schema("file", "collection", "kb_name", "request_id")
_MANY_FILES = form_schema("files", "collection", "kb_name", "folder", "replace", "request_id")


class Destination(Submission):
    collection: Name = Field(
        DEFAULT_COLLECTION, validation_alias=AliasChoices("collection", "kb_name")
    )


class BatchDestination(Destination, Placement):
    pass


@route("POST /documents/upload", Role.EDITOR, 2002, "upload_started", accepts=_ONE_FILE)
def upload(call: Call) -> Uploaded:
    """Save a file and start indexing it. The task fails if the file cannot be read."""
    with read_form(call) as form:
        to = Destination.model_validate(form.fields)
        request = call.request_key(to, form.files)
        return call.app.uploads.one(call.caller, to.collection, form.files[0], request)


@route("POST /documents/batch-upload", Role.EDITOR, 2003, "batch_uploaded", accepts=_MANY_FILES)
def batch_upload(call: Call) -> BatchUploaded:
    """Save several files. One task indexes those that were accepted."""
    with read_form(call, "files") as form:
        to = BatchDestination.model_validate(form.fields)
        request = call.request_key(to, form.files)
        return call.app.uploads.batch(call.caller, to.collection, form.files, request, to)
