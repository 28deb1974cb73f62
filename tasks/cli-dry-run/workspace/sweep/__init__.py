"""Remove old build artefacts: python -m sweep ROOT --older-than DAYS."""
