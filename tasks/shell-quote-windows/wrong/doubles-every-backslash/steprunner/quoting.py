r"""Quoting of single arguments, such as C:\Program Files\app.exe or it's "here"."""

import re

POSIX_PLAIN = re.compile(r"[\w@%+:,./-]+")
WINDOWS_SPECIAL = re.compile('[ \t"]')


def quote_posix(arg):
    r"""it's -> 'it'\''s'"""
    if POSIX_PLAIN.fullmatch(arg):
        return arg
    return "'" + arg.replace("'", "'\\''") + "'"


def quote_windows(arg):
    r'''\\files\build share -> "\\files\build share", and say "hi" -> "say \"hi\""'''
    if arg and not WINDOWS_SPECIAL.search(arg):
        return arg
    arg = arg.replace("\\", "\\\\")
    return "\"" + arg.replace('"', '\\"') + "\""


def quote_powershell(arg):
    r"""C:\temp\$name -> 'C:\temp\$name'"""
    return "'" + arg.replace("'", "''") + "'"
