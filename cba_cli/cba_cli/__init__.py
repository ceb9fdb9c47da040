"""The cba command."""
