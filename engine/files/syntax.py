"""Names the slip behind a parser's complaint. No message quotes the file: it may hold a key."""

import re

import yaml

from tauglich.engine.limits import MAX_NESTING

PLACEHOLDER = (
    'A value that starts with {{ is read as a mapping. Put it in quotes, as in "{{name}}".'
)
ODD_SPACE = "This line has a no-break or other special space. Replace it with ordinary spaces."
SMART_QUOTES = "Typographic quotes do not quote in YAML. Use straight ones (\" or ')."
SPECIAL_START = "A value cannot start with one of @ ` % * & ! ? | > unless it is in quotes."
TOO_DEEP = f"This is nested over {MAX_NESTING} levels deep. Flatten it."
ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000"
OPENING_QUOTES = "“„‘‚”«»"

_TAB = "This line is indented with a tab, which YAML forbids. Indent with spaces."
_COLON = "A colon and a space inside a value start a new key. Put the whole value in quotes."
_INDENT = "Line it up with its neighbours, and check the line above for a missing colon or quote."
_VALUE = r"(?:^\s*-\s+|:\s+|[\[,]\s*)"

# What a line that the parser stopped at may look like; the first match names the cause.
_SLIPS = (
    (r"^(<{7}|={7}|>{7})", "This is left over from a merge conflict. Resolve it."),
    (r"^\s*```", "This is a Markdown fence, not YAML. Remove the line."),
    (r"^ *\t", _TAB),
    (rf"^\s*[{ODD_SPACES}]|[:-][{ODD_SPACES}]", ODD_SPACE),
    (r"^\s*[–—•]\s", "A list item starts with a plain hyphen. Replace the dash or bullet with -."),
    (r"^\s*//", "A comment starts with #, not with //."),
    (rf"{_VALUE}\{{\{{", PLACEHOLDER),
    (rf"{_VALUE}[{OPENING_QUOTES}]", SMART_QUOTES),
    (r"^\s*(- +)?[\w.-]+: +[^\s\"'\[{#&][^#]*?:(\s|$)", _COLON),
    (r"^\s*(- +)?[\w.-]+:[^\s/]", "A key's colon needs a space after it. Add one."),
    (r"^\s*[\w.-]+ *=", "YAML has no = between a key and its value. Write key: value."),
    (r"^\s*(- +|[\w.-]+: +)+([@`%*&!?]|[|>] *\w\w)", SPECIAL_START),
    (
        r"""^\s*(- +|[\w.-]+: +)+("[^"]*"|'[^']*') *[^\s#:,\]}]""",
        "Text follows the closing quote. Quote the whole value with the other kind of quote, "
        "or write it as a block after |.",
    ),
)


def diagnose(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str]:
    """The line to look at, and what to do there."""
    complaint = f"{error.context or ''} {error.problem or ''}"
    stopped = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    began = min(error.context_mark.line, stopped) if error.context_mark else stopped
    if "escape" in complaint or "hexdecimal" in complaint:
        return stopped + 1, (
            "Between double quotes a backslash starts an escape, and this one is not valid. "
            "Use single quotes, or double the backslash."
        )
    if "depth" in complaint:
        return stopped + 1, TOO_DEEP
    if "quoted scalar" in complaint:
        return began + 1, "The quote that opens here is never closed. Close it."
    if "simple key" in complaint:
        stopped = began
    for slip, message in _SLIPS:
        if re.search(slip, lines[stopped][:500]):
            return stopped + 1, message
    # A key that a special space has turned into text shows only where the next key comes.
    for number in range(stopped, max(stopped - 5, -1), -1):
        if re.match(rf"[\s-]*[\w.-]+:[{ODD_SPACES}]", lines[number][:500]):
            return number + 1, ODD_SPACE
    if "flow" in complaint:
        return began + 1, (
            "The [ or { here is not closed properly. Close it, put commas between its items, "
            "and quote any text that has one of , : ? [ ] { } in it."
        )
    if "simple key" in complaint:
        return began + 1, "This line has no key. Add the colon, or indent it to continue a text."
    return stopped + 1, f"This line does not fit the indentation around it. {_INDENT}"
