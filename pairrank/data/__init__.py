"""Named items, and the results between them. Knows nothing of files."""
