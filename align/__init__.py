"""Sentence and phrase alignment."""
