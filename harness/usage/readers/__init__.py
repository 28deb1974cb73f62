"""One module for each agent's log format. They keep times, counts and model names, and no other text."""
