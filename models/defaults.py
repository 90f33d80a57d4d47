"""Names and limits that the commands need before any model is loaded."""

from yasashii.errors import YasashiiError

EXPERIMENT = "experiment"  # the folder inside a corpus folder
DEFAULT_LENGTH = 300
# The search for a summary takes time in proportion to the length and the square of the sentences.
MAX_LENGTH = 5_000
MAX_SENTENCES = 500


def check_length(length: int) -> None:
    if not 1 <= length <= MAX_LENGTH:
        raise YasashiiError(f"the length must be from 1 to {MAX_LENGTH:,} characters, not {length}")
