"""From blocks and Markdown to HTML."""
