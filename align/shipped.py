"""The files that come with the aligner."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).with_name("model.npz")
SHIPPED_LABELS = [Path(__file__).with_name("labels") / name for name in ("sentences.jsonl", "phrases.jsonl")]
