"""Which calls write, and what they state. A transcript has no world, so the names must tell."""

import re
from collections.abc import Iterator, Mapping

from tauglich.engine.transcripts.conversation import Call

_WRITES = frozenset(
    """write append create add insert update edit save send post comment record log put set patch
    reply report submit file store publish notify book order pay charge refund transfer delete
    remove final schreiben speichern senden erstellen anlegen eintragen""".split()  # noqa: SIM905
)
_READS = frozenset(
    """get read list search find fetch query lookup show view check count status describe grep
    glob open translate lesen suchen""".split()  # noqa: SIM905
)
# The model's notes to itself, and the keys that it sends to a running program.
_PRIVATE = frozenset({"todo", "plan", "think", "thinking", "stdin"})
_TEXT_KEYS = frozenset({"content", "contents", "body", "file_text", "new_string", "inhalt"})
# What an argument with such a name holds is an address, a program or what is to be replaced.
_NO_STATEMENT = re.compile(
    r"(?:^|_)(?:path|file|filename|url|id|ids|code|script|pattern|query|sql|cmd|command|old|action"
    r"|branch|to|cc)$|^old_?[a-z]+$"
)
_PATH_KEYS = ("path", "file_path", "file", "filename", "filepath")
_PROSE_ENDING = r"\.(?:md|markdown|txt|rst|csv|tsv|log|eml)\b"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SQL_WRITE = re.compile(r"\s*(?:insert|update|delete)\b", re.IGNORECASE)
_SQL_VALUES = re.compile(r"\b(?:values|set)\b(.*?)(?:\bwhere\b|\Z)", re.IGNORECASE | re.DOTALL)
_INTO_PROSE = re.compile(rf"(?:>|\btee (?:-a )?) ?[\"']?[\w./~-]+{_PROSE_ENDING}")
_HERE_DOCUMENT = re.compile(r"^(.*<<-? ?[\"']?(\w+).*)\n((?s:.*?))^\2$", re.MULTILINE)
_ECHO = re.compile(r"\b(?:echo|printf)(?: -\w+)* ([\"'])((?s:.*?))\1( ?>[^;&|\n]*)")
_PATCHED_FILE = re.compile(
    r"^\*\*\* (?:Add|Update) File: (.*)\n((?:(?!\*\*\* ).*\n)*)", re.MULTILINE
)
_CSV_COMMA = re.compile(r'("[^"]*")|,')
_MEASURED = re.compile(r"-?(?:[0-9]+[.,][0-9]{2,}|[0-9]{2,}[.,][1-9]|[0-9]{2,}[1-9])")


def reads(call: Call) -> bool:
    if sql := _sql(call):
        return sql.lstrip().lower().startswith("select")
    return _verb(call) in _READS


def writes(call: Call) -> bool:
    if not _PRIVATE.isdisjoint(_words(call.function)):
        return False
    if sql := _sql(call):
        return _SQL_WRITE.match(sql) is not None
    if verb := _verb(call):
        return verb in _WRITES
    return not _TEXT_KEYS.isdisjoint(call.arguments)


def target(call: Call) -> str | None:
    paths = (call.arguments.get(key) for key in _PATH_KEYS)
    return next((path for path in paths if isinstance(path, str)), None)


def statements(call: Call) -> str:
    """The prose and the measurements that it writes. Programs and settings state nothing."""
    texts = [text for _, text in _leaves(call.arguments, "")]
    found = [stated for text in texts for stated in _in_commands(text)]
    path = target(call) or ""
    is_program = re.search(r"\.\w+$", path) and not re.search(f"{_PROSE_ENDING}$", path.lower())
    if found or is_program or not writes(call) or any("*** Begin Patch" in t for t in texts):
        return "\n".join(found)
    if sql := _sql(call):
        numbers = re.findall(r"(?<![\w.:-])[0-9.]+(?![\w:-])", " ".join(_SQL_VALUES.findall(sql)))
        return "\n".join(filter(_MEASURED.fullmatch, numbers))
    stated = _stated(call)
    if path.lower().endswith(".csv") and not re.search("[;\t]", stated):
        return _CSV_COMMA.sub(lambda found: found[1] or " ; ", stated)  # `7,640` is two cells.
    return stated


def _stated(call: Call) -> str:
    return "\n".join(
        text
        for name, text in _leaves(call.arguments, "")
        if not _NO_STATEMENT.search(name)
        and (name in _TEXT_KEYS or _is_text(text) or _MEASURED.fullmatch(text))
    )


def _is_text(value: str) -> bool:
    return len(value.split()) > 2 or "\n" in value.strip()


def _in_commands(text: str) -> Iterator[str]:
    """What a shell command or a patch puts into a file of prose."""
    if _INTO_PROSE.search(text):
        yield from (body for head, _, body in _HERE_DOCUMENT.findall(text) if _is_prose(head))
        yield from (body for _, body, tail in _ECHO.findall(text) if _is_prose(tail))
    for path, body in _PATCHED_FILE.findall(text):
        if re.search(f"{_PROSE_ENDING}$", path):
            yield "\n".join(line[1:] for line in body.split("\n") if line.startswith("+"))


def _is_prose(redirection: str) -> bool:
    # What is piped into an interpreter is a program, wherever its output goes.
    is_text = re.search(r"\b(?:cat|tee)\b", redirection) or "<<" not in redirection
    return bool(is_text and _INTO_PROSE.search(redirection))


def _verb(call: Call) -> str | None:
    chosen = [call.arguments.get(key) for key in ("action", "command", "operation")]
    actions = [word for word in chosen if isinstance(word, str) and " " not in word]
    words = _words(" ".join([*actions, call.function]))
    # `order_status` and `file_search` read, `update_status` writes.
    nouns = ("file", "order", "log", "record", "report", "book", "comment", "post", "refund")
    verbs = [word for word in words if word in _READS or word in _WRITES]
    plain = [verb for verb in verbs if verb not in nouns]
    if plain or not verbs:
        return next(iter(plain), None)
    is_command = words[0] == verbs[0] and len(call.arguments) > 1
    return verbs[0] if is_command or _stated(call) else None


def _sql(call: Call) -> str | None:
    for key in ("sql", "query", "statement"):
        text = call.arguments.get(key)
        if isinstance(text, str) and re.match(
            r"(?i)\s*(?:select\b|insert into|update \S+ set|delete from)", text
        ):
            return text
    return None


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _leaves(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _leaves(item, "_".join(_words(key)))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, name)
    elif value is not None and not isinstance(value, bool):
        yield name, str(value)
