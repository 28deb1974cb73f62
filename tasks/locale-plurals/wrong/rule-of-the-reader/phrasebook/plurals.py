def category(language, count):
    n = abs(count)
    if language == "ru":
        if 11 <= n % 100 <= 14:
            return "many"
        return {1: "one", 2: "few", 3: "few", 4: "few"}.get(n % 10, "many")
    if language == "fr":
        return "one" if n <= 1 else "other"
    return "one" if n == 1 else "other"
