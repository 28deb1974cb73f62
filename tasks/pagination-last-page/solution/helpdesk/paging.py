from dataclasses import dataclass


class NoSuchPage(LookupError):
    pass


@dataclass(frozen=True)
class Page:
    items: list
    number: int
    per_page: int
    total: int

    @property
    def has_previous(self):
        return self.number > 1

    @property
    def has_next(self):
        return self.last_position < self.total

    @property
    def first_position(self):
        return (self.number - 1) * self.per_page + 1

    @property
    def last_position(self):
        return min(self.number * self.per_page, self.total)


def page_count(total, per_page):
    return max(1, (total + per_page - 1) // per_page)


def get_page(rows, number, per_page):
    if not 1 <= number <= page_count(len(rows), per_page):
        raise NoSuchPage(number)
    offset = (number - 1) * per_page
    return Page(rows[offset : offset + per_page], number, per_page, len(rows))
