"""The HTML pages: their data, templates, scripts and styles."""
