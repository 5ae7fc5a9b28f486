"""Results as text. Markdown, HTML and JSON are renderings of the same value."""
