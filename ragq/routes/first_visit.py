"""The steps of a first visit."""

from ragq.operations.access import Role
from ragq.operations.first_visit import Download, SetupState
from ragq.operations.uploads import BatchUploaded
from ragq.routing.call import Call
from ragq.routing.route import route


@route("GET /setup", Role.ADMIN)
def setup_state(call: Call) -> SetupState:
    """Whether there are documents and people yet, and how the chat model's download is going."""
    return call.app.first_visit.state(call.caller)


@route("POST /setup/samples", Role.EDITOR, 2003, "batch_uploaded")
def add_samples(call: Call) -> BatchUploaded:
    """Add two sample handbooks, as the collection `sample`."""
    return call.app.first_visit.add_samples(call.caller)


@route("POST /setup/model", Role.ADMIN)
def download_model(call: Call) -> Download:
    """Have Ollama download the chat model that the settings name. This needs the internet."""
    return call.app.first_visit.download_model(call.caller)
