"""Weekly figures for the warehouse."""
