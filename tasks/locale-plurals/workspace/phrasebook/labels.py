def selection_label(translator, files):
    return translator.text("files.selected", count=len(files))


def trash_label(translator, name, days):
    return translator.text("trash.days", name=name, count=days)


def upload_label(translator, free_bytes):
    return translator.text("upload.wait" if free_bytes else "drive.full")
