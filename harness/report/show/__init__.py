"""What `show` prints: a list of episodes, or the transcript of one."""
