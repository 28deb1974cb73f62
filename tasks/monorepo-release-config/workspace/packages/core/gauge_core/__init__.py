SCHEMA = "schemas/reading.json"
