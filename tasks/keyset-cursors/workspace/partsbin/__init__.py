"""The workshop's parts catalogue."""
