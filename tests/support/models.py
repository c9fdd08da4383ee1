"""Settings that leave out the optional local models, which are large."""

from ragq.config import Settings

NO_OPTIONAL_MODELS = {
    model.setting: "none" for model in Settings().local_models if not model.required
}
