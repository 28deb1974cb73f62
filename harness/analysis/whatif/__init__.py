"""Rankings from numbers that were assumed, or from a stored run at another speed."""
