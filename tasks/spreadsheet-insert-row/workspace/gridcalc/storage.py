import json

from .workbook import Workbook


def dumps(book):
    sheets = [
        {
            "title": sheet.title,
            "contents": {str(position): content for position, content in sorted(sheet.contents.items())},
            "formats": {str(position): spec for position, spec in sorted(sheet.formats.items())},
        }
        for sheet in book.sheets.values()
    ]
    return json.dumps({"sheets": sheets, "names": book.names.definitions})


def loads(text):
    data = json.loads(text)
    book = Workbook()
    for sheet in data["sheets"]:
        book.add_sheet(sheet["title"])
        for cell, content in sheet["contents"].items():
            book.set(sheet["title"], cell, content)
        for cell, spec in sheet["formats"].items():
            book.set_format(sheet["title"], cell, spec)
    for name, definition in data["names"].items():
        book.define(name, definition)
    return book
