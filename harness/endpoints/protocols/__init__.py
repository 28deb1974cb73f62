"""One module for each API: what a request holds, and how its stream is parsed."""
