"""An author's Markdown to HTML."""
