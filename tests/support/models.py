"""Settings that leave out the optional local models, which are large."""

from ragq.config import Settings

NO_OPTIONAL_MODELS = {
    model.setting: "none" for model in Settings().local_model_list if not model.required
}
