"""What the aligner has learned, and its file: numpy arrays in a zip, with no pickle and no sentence."""

import io
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from yasashii.align.arrays import F32, Floats, Ints, unit_rows
from yasashii.align.network import Network
from yasashii.errors import InputError
from yasashii.files import StrPath, atomic_write

FORMAT = 1


@dataclass(frozen=True)
class Lexicon:
    """Word statistics, learned from pairs alone. Row 0 stands for every unknown word."""

    words: list[str]
    vectors: Ints  # [word, dimension], word2vec scaled to bytes
    rarity: Floats  # inverse document frequency, from 0 to 1
    easy_link_rate: Floats  # how often the word, in an easy sentence, has a source word
    regular_link_rate: Floats  # how often, in a source sentence, it is carried over
    paraphrases: Ints  # [regular word, n]: the easy words that replace it, padded with 0
    paraphrase_strengths: Ints  # [regular word, n, 2]: 255 √p(easy | regular) and 255 √p(regular | easy)


@dataclass(frozen=True)
class Scorers:
    """The supervised part. It reads no word or vector directly, so it works with any lexicon."""

    jumps: Floats  # the HMM's weight for each distance between source phrases
    emission: Network
    overlap: Network
    context: Network
    choice: Network
    phrase: Network
    phrase_context: Network


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    scorers: Scorers


def scaled_to_bytes(vectors: Floats) -> Ints:
    unit = unit_rows(vectors)
    scaled: Ints = np.round(unit * (127 / np.abs(unit).max())).astype(np.int8)
    return scaled


def save_model(model: Model, path: StrPath) -> None:
    arrays = {"format": np.array(FORMAT)}
    for part in (model.lexicon, model.scorers):
        for field in fields(part):
            value = getattr(part, field.name)
            if isinstance(value, Network):
                arrays |= {f"{field.name}.{depth}": layer for depth, layer in enumerate(value.layers)}
            elif isinstance(value, list):
                arrays[field.name] = np.frombuffer("\n".join(value).encode(), np.uint8)
            else:
                arrays[field.name] = value
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    with atomic_write(path) as stream:
        stream.write(buffer.getvalue())


def load_model(path: StrPath) -> Model:
    try:
        with Path(path).open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
            if (version := int(file["format"])) != FORMAT:
                raise InputError(path, f"model format {version} needs a newer yasashii")

            def network(name: str) -> Network:
                depth = sum(key.startswith(f"{name}.") for key in file.files)
                return Network([file[f"{name}.{n}"].astype(F32) for n in range(max(1, depth))])

            words = file["words"].tobytes().decode().split("\n")
            return Model(
                Lexicon(words, *(file[field.name] for field in fields(Lexicon)[1:])),
                Scorers(file["jumps"], *(network(field.name) for field in fields(Scorers)[1:])),
            )
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(path, "not a model written by `yasashii train`") from None
