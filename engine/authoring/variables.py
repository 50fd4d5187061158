"""Puts `${NAME}` in place of a client's own variables, and of whatever may be a secret.

A name alone cannot tell every secret, so a variable or a header is kept only if it looks harmless.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tauglich.engine.config.secrets import VARIABLE
from tauglich.engine.secrets import Secrets, masked_in_full, secrets_in, url_secrets

_REFERENCE = re.compile(r"\$\{([^{}]+)\}|(?<!\$)\{(env:\w+)\}")
_URL = re.compile(r"[a-z][\w+.:-]*://[^\s\"']+", re.IGNORECASE)
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token) +")
_SHORT_NAME = re.compile(r"(?i)(?:^|[\W_])(?:pass|pwd?|pat|pin)(?:$|[\W_])|pass(?:phrase)?$")
_PAIR = re.compile(r"""(?<![\w.-])([\w.-]{1,60})["']?\s*(?:=|:(?!//))\s*["']?([^"';&,]+)""")
_LONE_PAIR = re.compile(r"([\w.-]{1,60})(?:=|: +)(.+)")  # Its value may hold any sign.
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_WORDS = re.compile(r"[\w .,:/\\@~*{}-]*")
_PATH = re.compile(r"(?:/|~|\.\.?/|[A-Za-z]:\\|\{world\}).*")
_FILE = re.compile(r".*\.[a-z]{2,5}")


class Variables:
    """For one server. `notes` tell the user what to set, and never hold a secret."""

    def __init__(self, server: str, workspace: Path, taken: set[str]) -> None:
        self.notes: dict[str, str] = {}  # By variable.
        self._server = server
        self._workspace = workspace
        self._taken = taken  # Names that stand for something else already.
        self._names: dict[str, str] = {}  # By secret.

    def setting(self, name: str, written: str, section: str) -> str:
        """The value of a variable or a header."""
        text, place = self.translated(written), f"{name} under `{section}`"
        variable = name if section == "env" else f"{self._server}_{name}"
        if _URL.fullmatch(text) and not _is_secret_name(name):
            return self.address(text, variable, place)
        scheme = _SCHEME.match(text)
        head = scheme[0] if scheme else ""
        value = text.removeprefix(head)
        if head or _is_secret(name, value):
            return head + self._hidden(value, variable, place)
        return self._without_pairs(text, variable, place)

    def address(self, url: str, variable: str, place: str) -> str:
        """A key may be the password, stand in the query, or be a part of the path."""
        bare = VARIABLE.sub("", url)
        userinfo = re.search(r"://(?:[^/:@]*:)?(.*)@", bare.partition("?")[0])
        parts = re.split(r"[/?&=#;]", bare.partition("://")[2].partition("/")[2])
        query = [
            value
            for name, value in re.findall(r"[?&;]([^=&;]+)=([^&#;]+)", bare)
            if _is_secret(name, value)
        ]
        found = [userinfo[1]] if userinfo and "/" not in userinfo[1][:1] else url_secrets(bare)
        for secret in filter(None, [*found, *query, *filter(_is_random, parts)]):
            whole = rf"(?<![\w$]){re.escape(secret)}(?=[@/?&#;]|$)(?!.*@.*@)"
            if spans := [match.span() for match in re.finditer(whole, url)]:
                ending_at = [span for span in spans if url[span[1] :].startswith("@")]
                start, end = (ending_at or spans)[-1]
                url = url[:start] + self._hidden(secret, variable, place) + url[end:]
        return url

    def command(self, written: Sequence[str]) -> list[str]:
        words, result = [self.translated(word) for word in written], []
        is_own = False  # Before that, options are the runner's, as in `uvx --from x2`.
        for number, (before, word) in enumerate(zip(["", *words], words, strict=False)):
            option = before.lstrip("-") if re.fullmatch(r"--?[\w-]+", before) else ""
            variable, place = (
                f"{self._server}_{option or 'key'}",
                f"word {number + 1} of its command",
            )
            is_value = bool(option) and not word.startswith("-")
            if is_value and _is_secret_name(option):
                word = self.setting(option, word, "args")
            elif is_value and is_own and not re.search(r"[/=: ]|\.[a-z]+$", word):
                word = self._hidden(word, variable, place) if _is_secret("", word) else word
            elif _URL.search(word):
                for url in _URL.findall(word):
                    word = word.replace(url, self.address(url, variable, place))
            word = self._without_pairs(word, variable, place)
            for piece in re.split(
                r"[^\w+-]", re.sub(r"\$\{\w+\}|(?:sha256:|@)[0-9a-f]+\b", "", word)
            ):
                if _looks_like_a_key(piece):
                    word = word.replace(piece, self._hidden(piece, variable, place))
            is_own |= number > 0 and not word.startswith("-") and (not option or len(option) == 1)
            result.append(word)
        return result

    def everywhere(self, text: str) -> str:
        """A secret that was found in one place may stand in another."""
        for secret in sorted(Secrets(self._names), key=len, reverse=True):
            text = text.replace(secret, f"${{{self._names.get(secret, '')}}}")
        return text

    def translated(self, text: str) -> str:
        return _REFERENCE.sub(lambda found: self._reference(found[1] or found[2]), text)

    def _reference(self, written: str) -> str:
        known = {
            "workspaceFolder": str(self._workspace),
            "workspaceRoot": str(self._workspace),
            "workspaceFolderBasename": self._workspace.name,
            "userHome": "${HOME}",
            "pathSeparator": "/",
            "/": "/",
        }
        if written in known:
            return known[written]
        name, has_default, _ = written.partition(":-")
        kind, _, name = name.rpartition(":")
        if kind not in ("", "env") or not re.fullmatch(r"\w+", name):
            name = _as_name(name)
            self.notes[name] = "the value that your client asks you for"
        elif has_default:
            self.notes[name] = "its default is not taken over"
        return f"${{{name}}}"

    def _without_pairs(self, text: str, variable: str, place: str) -> str:
        """Such as `--token=X`, `TOKEN=X`, `Authorization: Bearer X`, or a field of JSON."""

        def hide(found: re.Match[str]) -> str:
            name, value = found[1], _SCHEME.sub("", found[2], count=1)
            if not _is_secret_name(name):
                inner = self._without_pairs(found[2], variable, place)
                return found[0].removesuffix(found[2]) + inner
            if not _is_secret(name, value):
                return found[0]
            own = name if name.isupper() else f"{self._server}_{name}"
            return found[0].removesuffix(value) + self._hidden(value, own, place)

        lone = _LONE_PAIR.fullmatch(text)
        return hide(lone) if lone else _PAIR.sub(hide, text)

    def _hidden(self, secret: str, variable: str, place: str) -> str:
        if not VARIABLE.sub("", secret).strip(" :"):
            return secret
        if secret not in self._names:
            first = _as_name(variable)
            options = [first, _as_name(f"{self._server}_{first}")]
            options += [f"{first}_{n}" for n in range(2, len(self._taken) + 3)]
            name = self._names[secret] = _first_free(options, self._taken)
            self._taken.add(name)
            self.notes[name] = f"the value is in {place}"
        return f"${{{self._names[secret]}}}"


def _first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in names if name not in taken)


def _as_name(text: str) -> str:
    name = re.sub(r"[^A-Z0-9]+", "_", text.upper()).strip("_")
    return name if name[:1].isalpha() else f"MCP_{name}"


def _is_secret_name(name: str) -> bool:
    return any(secrets_in("value", name)) or _SHORT_NAME.search(name) is not None


def _is_secret(name: str, written: str) -> bool:
    value = VARIABLE.sub("", written).strip()
    if not value or value.lower() in ("true", "false"):
        return False
    is_path = _PATH.fullmatch(value) and not _looks_like_a_key(value) and "+" not in value
    if _is_secret_name(name):
        return not (is_path and _FILE.fullmatch(value))
    return not is_path and (not _WORDS.fullmatch(value) or _is_random(value))


def _is_random(text: str) -> bool:
    """It has a run that is neither a word nor a number."""
    runs = re.findall(r"[A-Za-z0-9]{6,}", text)
    is_mixed = any(not re.fullmatch(r"\d{,11}|[A-Z]+|[a-z]*(?:[A-Z][a-z]{2,})*", r) for r in runs)
    return is_mixed or _looks_like_a_key(text)


def _looks_like_a_key(text: str) -> bool:
    return masked_in_full(text, Secrets()) != text or _UUID.search(text) is not None
