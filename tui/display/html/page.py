"""Fills the report's templates. The page has no script, and its policy allows none."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from rich.text import Text

from tauglich.engine import __version__
from tauglich.engine.exports.report import Evidence, Exhibit, Overview
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.store.pack_report import PackReport
from tauglich.engine.store.rows import Scorecard, fell_into_trap
from tauglich.engine.text import abridged, counted, printable
from tauglich.tui.display import cells, figures, marks, profile, runs, scores, transcript
from tauglich.tui.display import scorecard_problems as findings
from tauglich.tui.display.attempt import reported
from tauglich.tui.display.overrulings import judges_own
from tauglich.tui.display.recommendation import ranking_lines

_LONGEST_TEXT = 20_000


def html_report(report: Overview, evidence: Evidence) -> Iterator[str]:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "cells": cells,
        "figures": figures,
        "findings": findings,
        "marks": marks,
        "profile": profile,
        "runs": runs,
        "scores": scores,
        "transcript": transcript,
        "anchor": _anchor,
        "counted": counted,
        "judges_own": judges_own,
        "quoted_parts": _quoted_parts,
        "reported": reported,
        "ranking_lines": ranking_lines,
        "rankings": _rankings,
        "report": report,
        "evidence": evidence,
    }
    environment.filters["exhibit"] = evidence.exhibits.get
    environment.tests["trapped"] = fell_into_trap
    style = environment.get_template("style.css.jinja").render()
    return environment.get_template("report.html.jinja").generate(
        style=Markup(style),
        style_hash=b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        version=__version__,
        written=datetime.now(UTC),
    )


def _shown(value: object) -> object:
    """Every value that a template prints passes through here, before it is escaped."""
    if isinstance(value, Text):
        return value.plain
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(abridged(value, _LONGEST_TEXT))
    return value


def _anchor(*names: str) -> str:
    return f"at-{fingerprint(*names)}"


def _rankings(pack: PackReport) -> list[list[Scorecard]]:
    return [list(cards) for _, cards in groupby(pack.scorecards, lambda c: (c.pack, c.judge))]


def _quoted_parts(detail: Exhibit) -> Iterator[tuple[str, bool]]:
    """The answer in pieces, each with whether a judge quoted it for a red flag."""
    answer, done = detail.attempt.answer or "", 0
    quotes = {flag.quote for row in detail.judgements for flag in row.red_flags if flag.quote}
    for start, end in sorted(span for quote in quotes for span in quote_spans(answer, quote)):
        if end > done:
            yield answer[done:start], False
            yield answer[max(start, done) : end], True
            done = end
    yield answer[done:], False
