"""Letters that are spelled out in slugs — agreed with the editors of each language."""

SPELLED_OUT = {
    # German: Käsespätzle, Grießbrei
    "ä": "ae",
    "ö": "oe",
    "ü": "ue",
    "ß": "ss",
    # Nordic: Smørrebrød, Blåbærgrød
    "å": "aa",
    "æ": "ae",
    "ø": "oe",
    # French: Bœuf à la mode
    "œ": "oe",
    # Vietnamese: Đậu phụ
    "đ": "d",
    # Polish: Gołąbki
    "ł": "l",
}

# Dropped without leaving a hyphen: Shepherd’s pie → shepherds-pie
SILENT = "'’ʼ"
