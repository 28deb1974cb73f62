"""Course administration for an evening school."""
