"""Results as text, charts and files."""
