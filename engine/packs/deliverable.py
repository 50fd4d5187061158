"""Tells what a prompt asked for from a remark before or after it, by layout and not by wording.

The deliverable is what a reader would copy. In doubt that is the whole answer.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from tauglich.engine.matching.numbers import read_numbers, without_list_numbers
from tauglich.engine.packs.layout import is_rule

_WORD = re.compile(r"[^\W\d_]{4,}")
# A title or a subject line ends in none of these.
_LEAD_IN_END = re.compile(r"[:.!?][*_]*\s*\Z")
_ANNOUNCES = re.compile(r"\A\s*\w.*:[*_]*\s*\Z")  # One line of prose, unlike a section.


def deliverable_of(answer: str, prompt: str) -> str:
    """Only the first and the last part can be remarks, so nothing is ever cut from the middle."""
    parts = _parts(answer)
    if len(parts) < 2:
        return answer
    if _is_remark(parts[-1], parts[:-1], prompt):
        parts.pop()
    if _LEAD_IN_END.search(parts[0]) and _is_remark(parts[0], parts[1:], prompt):
        del parts[0]
    return "\n".join(parts)


def _parts(answer: str) -> list[str]:
    """What lies between rules, code fences and the edges of block quotes. Some are empty."""
    parts: list[list[str]] = [[]]
    fenced = is_ruled_off = False
    for quoted, lines in groupby(answer.strip().splitlines(), lambda line: line.startswith(">")):
        if parts[-1]:
            parts.append([])
        for line in lines:
            is_fence = is_rule(line) and line.lstrip()[0] in "`~"
            fenced ^= is_fence
            is_ruled_off = is_rule(line) and not (is_fence or fenced)
            if is_fence or is_ruled_off:
                parts.append([])
            else:
                parts[-1].append(line.lstrip("> ") if quoted else line)
    # Nothing follows a closing rule. A closing fence keeps its place: what it holds is no remark.
    return ["\n".join(lines) for lines in (parts[:-1] if is_ruled_off else parts)]


def _is_remark(part: str, others: Sequence[str], prompt: str) -> bool:
    """A remark is no section among its like, and says little of what the prompt is about."""
    sections = (other for other in others if not _ANNOUNCES.search(other))
    if any(other.split()[:1] == part.split()[:1] for other in sections):
        return False
    words, numbers = _words(prompt), _numbers(prompt)
    if 2 * len(_numbers(part) & numbers) > len(numbers):
        return False
    return 2 * len(_words(part) & words) < len(_words("\n".join(others)) & words)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _numbers(text: str) -> set[object]:
    return {number.value for number in read_numbers(without_list_numbers(text))}
