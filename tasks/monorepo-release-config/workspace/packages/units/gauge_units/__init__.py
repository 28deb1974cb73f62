PASCALS = {"bar": 100_000, "kPa": 1000}
