"""Stand-alone programs that the sandboxes start. They import nothing from the harness."""
