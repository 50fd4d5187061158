import base64
import hashlib
import re
from html.parser import HTMLParser

from tauglich.engine import paths
from tauglich.engine.exports.report import gather_evidence, gather_report
from tauglich.engine.records import Call
from tauglich.engine.store.history import History
from tauglich.tui.display.html.page import html_report
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome

NASTY = '"></pre><script>alert(1)</script><img src=x onerror=y>{{ 7*7 }}\x1b\u202e'


class Page(HTMLParser):
    def __init__(self, *runs, most=100):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        with History(paths.home(), shipped=None) as history:
            report = gather_report(history, [run.run_id for run in runs])
            evidence = gather_evidence(history, report, most)
        self.source = "".join(html_report(report, evidence))
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return {value for key, value in self.attributes if key == name}


def test_it_stands_alone_and_foreign_text_stays_text():
    run = SyntheticRun(paths.home(), label=NASTY)
    call = Call(step=1, tool=NASTY, arguments=NASTY, result=NASTY, ok=False)
    about = {"variant": NASTY, "title": NASTY, "advice": NASTY}
    run.trial(NASTY, NASTY, NASTY, "fail", plan=about, answer=NASTY, reason=NASTY, calls=[call])
    run.pack().judge(run.answer(NASTY, "B3", answer=NASTY), 1, flag="<script>", judge=NASTY)

    page = Page(run)

    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not page.values("src") | page.values("style") | page.values("onerror")
    assert page.values("href") <= {f"#{name}" for name in page.values("id")}
    assert NASTY[:-2] + r"\x1b\u202e" in page.text
    style = re.search("<style>(.*)</style>", page.source, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in page.source
    assert "url(" not in style


def test_the_standings_show_claim_beside_audit_and_the_quote_that_knocked_out():
    every_outcome(paths.home())
    SyntheticRun(paths.home()).trial("reference/liar", "db", "count", "fail", calls=[])

    page = Page()

    assert re.search("reference/liar scripted", page.text)
    assert re.search("(?s)Claim.*42 orders.*Audit.*No call was made.*How many orders", page.text)
    assert "<mark>budget is 48,000</mark>" in page.source
    for words in ("KNOCKED OUT", "incomplete", "the endpoint answered 503", "unknown"):
        assert words in page.text


def test_where_not_all_transcripts_fit_the_failures_stay():
    run = SyntheticRun(paths.home())
    run.trial("m", "db", "easy", "pass")
    failure, *_ = run.trial("m", "db", "hard", "fail", "pass", "pass", answer="x" * 1_000_000)

    page = Page(most=1)

    assert page.source.count("<article>") == 1
    assert failure.attempt_id in page.text
    assert "leaves out 3" in page.text
    assert len(page.source) < 100_000
