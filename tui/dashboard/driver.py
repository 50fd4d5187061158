"""Textual's terminal driver, fit for SSH: a quick Esc, short frames, and a clean hang-up.

Textual has no public way to parse keys or to ask whether its input thread runs. So this uses
`_xterm_parser` and `_key_thread`, and pyproject.toml bounds Textual's minor version.
"""

import codecs
import os
import re
import select
from collections.abc import Iterator

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key
from textual.message import Message

_IDLE_SECONDS = 0.1
_LONE_ESC = re.compile(r"\x1b(?=[0-9?/:])")  # No key's sequence goes on with one of these.
_COLOUR = r"(?:2;\d+;\d+;\d+|5;\d+)"
_COLOURED = re.compile(rf"\x1b\[(38;{_COLOUR});(48;{_COLOUR})m([^\x1b]*)\x1b\[0m")
_NEIGHBOURS = re.compile(f"(?:{_COLOURED.pattern}){{2,}}")


class SshDriver(LinuxDriver):
    def write(self, data: str) -> None:
        super().write(without_repeated_colours(data))

    def start_application_mode(self) -> None:
        """Textual starts again on any SIGCONT, which a hang-up sends too, doubling its threads."""
        if self._key_thread is None or not self._key_thread.is_alive():
            super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        """Textual notices that no sequence follows an Esc only when its idle wait is over."""
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        typed = ""
        while not self.exit_event.is_set():
            wait = ESCAPE_DELAY if typed.endswith("\x1b") else _IDLE_SECONDS
            ready, _, _ = select.select([self.fileno], [], [], wait)
            received = os.read(self.fileno, 4096) if ready else b""
            if ready and not received:
                return  # The terminal is gone, and would be ready for ever.
            typed = decoder.decode(received)
            for message in (*parse_input(parser, typed), *parser.tick()):
                self.process_message(message)


def parse_input(parser: XTermParser, typed: str) -> Iterator[Message]:
    """Textual reads Esc and a digit that arrive together as a sign, and loses Esc before a `?`."""
    for number, piece in enumerate(_LONE_ESC.split(typed)):
        if number:
            yield Key("escape", "\x1b")
        if piece:
            yield from parser.feed(piece)


def without_repeated_colours(frame: str) -> str:
    """Textual sets and resets both colours around every few words, which is most of a frame."""
    return _NEIGHBOURS.sub(_only_changes, frame)


def _only_changes(neighbours: re.Match[str]) -> str:
    parts: list[str] = []
    before: list[str] = []
    for *colours, text in _COLOURED.findall(neighbours[0]):
        changed = ";".join(colour for colour in colours if colour not in before)
        parts.append(f"\x1b[{changed}m{text}" if changed else text)
        before = colours
    return "".join(parts) + "\x1b[0m"
