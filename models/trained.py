"""The trained models, and the file that holds them."""

from pathlib import Path

import msgspec

from yasashii.errors import InputError
from yasashii.files import StrPath, atomic_write
from yasashii.models.defaults import EXPERIMENT
from yasashii.models.revision import Reviser
from yasashii.models.summarizer import Summarizer
from yasashii.models.translator import Translator

MODEL = "model.msgpack"
SNOW_MODEL = "model-snow.msgpack"


class TrainedModels(msgspec.Struct, tag_field="format", tag=1):
    summarizer: Summarizer
    translator: Translator
    reviser: Reviser

    def save(self, path: StrPath) -> None:
        with atomic_write(path) as stream:
            stream.write(msgspec.msgpack.encode(self))


def load_models(source: StrPath) -> TrainedModels:
    """From a model file, a corpus folder or its experiment folder."""
    path = Path(source)
    if path.is_dir():
        path = path / MODEL if (path / MODEL).exists() else path / EXPERIMENT / MODEL
    if not path.is_file():
        raise InputError(source, "no trained models here; `yasashii experiment DIR` trains them on a corpus")
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=TrainedModels)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if "`$.format`" in str(error):
            raise InputError(
                path, "a newer yasashii wrote these models; upgrade, or train them again"
            ) from None
        raise InputError(
            path, f"not a model from `yasashii experiment`, or a damaged one ({error})"
        ) from None
