GROUP = {"en": ",", "fr": " ", "ru": " "}
MINUS = "−"


def format_int(number, language):
    digits = f"{abs(number):,}".replace(",", GROUP.get(language, ","))
    return MINUS + digits if number < 0 else digits
