"""The paper's summarizer, simplifier and metrics."""
