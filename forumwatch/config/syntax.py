"""Parses YAML into nodes, and puts the parser's complaints in plain words."""

import re
import warnings

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import Node
from ruamel.yaml.reader import ReaderError

_TAB = "has a tab, and YAML takes only spaces. Replace each tab with spaces, two for each level."
# A phrase of the parser's message, and what to do about it.
_ADVICE = {
    "mapping values": 'Check its indentation and that of the line above, and put a value that holds ": " in quotes.',
    "find expected ':'": 'Write it as "key: value", with a space after the colon.',
    "escape": "Put a Windows path in 'single quotes', or write it with / in place of \\.",
    "quoted scalar": "Close its quotes.",
    "flow sequence": "Close its [ with ] and part the items with commas. Text that starts with [ goes in quotes.",
    "flow mapping": "Close its { with } and part the items with commas. An address inside goes in quotes.",
    "single document": 'Remove the "---": the file must be one document.',
    "character '`'": "Remove the backticks that came with the copied text.",
    "cannot start any token": "Put a value that starts with a symbol in quotes.",
    "alias": "Put a value that starts with * in quotes.",
}
_LINE_UP = "Line it up with the other keys of its level, and put a value that starts with [ or a quote in quotes."


class SyntaxMistake(Exception):
    """The message never quotes the file, which may hold a secret."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def tidied(text: str) -> str:
    """Mend what nobody can see: the kind of line end, tabs on blank lines, and a web page's no-break spaces."""
    text = re.sub(r"\r\n?", "\n", text)
    text = re.sub(r"(?m)^[ \t]+$", "", text)
    return re.sub(r"(?m)^[ \xa0]+(?:-\xa0)?|(?<=:)\xa0", lambda gap: gap[0].replace("\xa0", " "), text)


def parse(text: str) -> Node | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            root: Node | None = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        raise _explained(error, text) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise SyntaxMistake(line, "has a control character. Save the file as plain text, in UTF-8.") from None
    except (RecursionError, AssertionError, ValueError):
        raise SyntaxMistake(
            1, "begins something that cannot be read as YAML. Check that it is the right file."
        ) from None
    return root


def _explained(error: MarkedYAMLError, text: str) -> SyntaxMistake:
    mark = error.problem_mark
    indented = re.search(r"(?m)^ *\t", text)
    if indented and (line := text.count("\n", 0, indented.start())) <= mark.line:
        return SyntaxMistake(line + 1, _TAB)
    if text[mark.index : mark.index + 1] == "\t":
        return SyntaxMistake(mark.line + 1, _TAB)
    said = f"{error.problem} {error.context}"
    # What was left open is only noticed further down, so the line that helps is the one where it began.
    if error.context_mark and re.search("quoted scalar|flow (sequence|mapping)|simple key", said):
        mark = error.context_mark
    advice = next((advice for phrase, advice in _ADVICE.items() if phrase in said), _LINE_UP)
    return SyntaxMistake(mark.line + 1, f"is not valid YAML. {advice}")
