"""Read the files of pairs that users bring."""
