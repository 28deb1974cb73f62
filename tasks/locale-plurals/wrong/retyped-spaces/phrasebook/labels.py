def selection_label(translator, files):
    return translator.plural("files.selected", len(files))


def trash_label(translator, name, days):
    return translator.plural("trash.days", days, name=name)


def upload_label(translator, free_bytes):
    return translator.text("upload.wait" if free_bytes else "drive.full")
