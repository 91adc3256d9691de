"""Spellings of one name in JSON and in C."""

import re

C_KEYWORDS = frozenset(
    {"auto", "break", "case", "char", "class", "const", "continue", "default", "double", "else"}
    | {"enum", "float", "for", "if", "inline", "int", "long", "register", "return", "short"}
    | {"signed", "static", "struct", "switch", "union", "unsigned", "void", "while"}
)


def snake(name: str) -> str:
    separated = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)
    return re.sub(r"[^a-z0-9]+", "_", separated.lower())


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in snake(name).split("_"))


def member(name: str) -> str:
    spelling = snake(name)
    return spelling + "_" if spelling in C_KEYWORDS else spelling
