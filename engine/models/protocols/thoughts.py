"""The reasoning that a server left in a reply's text."""

import re

# How a thought opens, and how it closes. `NAME` stands for the name in the opening tag.
_TAGS = [
    (r"<((?:\w+[:_])?(?:think|thinking|thoughts?|reasoning))>", r"</NAME>"),
    (r"\[(think)\]", r"\[/NAME\]"),
    (r"◁(think)▷", r"◁/NAME▷"),
    (r"<\|begin_of_(thought)\|>", r"<\|end_of_NAME\|>"),
    (r"<\|start_(thinking)\|>", r"<\|end_NAME\|>"),
    (r"<\|channel>(thought)", r"<channel\|>"),
    (
        r"(?:<\|start\|>assistant)?<\|channel\|>(analysis)<\|message\|>",
        r"<\|end\|>(?:(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>)?",
    ),
]
_OPENINGS = [(re.compile(rf"\s*{opening}", re.I), closing) for opening, closing in _TAGS]
# The tags that a chat template may open itself.
_LONE_TAG = re.compile(r"[<\[◁](/?)(?:\w+[:_])?think[>\]▷]", re.I)


def split_thinking(text: str, opened_by_template: bool = True) -> tuple[str, str]:
    """The thoughts at the start of the text, and the rest. A tag further on is only quoted."""
    thoughts, position = [], 0
    while found := _thought_at(text, position):
        thought, position = found
        thoughts.append(thought.strip())
    if thoughts:
        return "\n\n".join(filter(None, thoughts)), text[position:].lstrip()
    # JSON or code that quotes the tag is no reasoning.
    may_be_open = opened_by_template and not text.lstrip().startswith(("{", "[", "`"))
    if may_be_open and (tag := _LONE_TAG.search(text)) and tag[1]:
        return text[: tag.start()].strip(), text[tag.end() :].lstrip()
    return "", text


def _thought_at(text: str, position: int) -> tuple[str, int] | None:
    for opening, closing in _OPENINGS:
        if start := opening.match(text, position):
            end = re.compile(closing.replace("NAME", start[1]), re.I).search(text, start.end())
            if end is None:
                return text[start.end() :], len(text)
            return text[start.end() : end.start()], end.end()
    return None
