"""Corpora, splits, exports and the report."""
