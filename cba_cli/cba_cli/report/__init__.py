"""One self-contained HTML page on how teaching went."""
