"""The server's own words, from editor.toml."""

from talklint.catalogue import data_file, fill


def word(key: str, lang: str, /, **values: object) -> str:
    return fill(data_file("editor")[key], lang, values)
