"""Fictional, model-written article pairs for trying the tool."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("pairs.jsonl")
