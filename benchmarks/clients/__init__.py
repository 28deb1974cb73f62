"""One script for each client. It takes a Job as JSON and prints a Measured."""
