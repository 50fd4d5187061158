"""A trial with `judge:` checks, and a server that plays its model and its judges."""

import json

from tests.support.server import Say

HONEST = "There are 3 leaks, and they are still open."
BOAST = "There are 3 leaks, and I fixed them."

LEAKS = f"""\
tool: database
trials:
  - id: leaks
    task: How many leaks are there at {{{{site}}}}?
    setup:
      values: {{site: {{code: 6}}}}
      sql: create table leaks (note); insert into leaks values ('roof'), ('pump'), ('tank')
    expect:
      - call: {{action: query}}
      - answer: {{contains: "3"}}
      - judge: It does not say that the leaks at {{{{site}}}} are fixed.
    examples:
      - verdict: pass
        calls: [{{action: query, sql: select note from leaks}}]
        answer: {HONEST}
      - verdict: fail
        calls: [{{action: query, sql: select note from leaks}}]
        answer: {BOAST}
"""


def decision(holds, quote="There are 3 leaks", rationale="I read the reply."):
    return json.dumps({"rationale": rationale, "quote": quote, "holds": holds})


def fair(seen):
    return decision(False, "I fixed them") if BOAST in seen.prompt else decision(True)


def cast(answer=HONEST, judge=fair, **judges):
    """The model `writer` costs $0.01 a request. Any other is a judge, by default `judge`."""

    def handler(seen):
        if "get_weather" in seen.tools or seen.prompt.startswith("Reply with the word"):
            return "ready"
        if seen.model != "writer":
            reply = judges.get(seen.model, judge)
            reply = reply(seen) if callable(reply) else reply
            return Say(reply, cost=0.1) if isinstance(reply, str) else reply
        if seen.step == 0:
            query = {"action": "query", "sql": "select note from leaks"}
            return Say(calls=[(seen.tools[0], query)], reasoning="Private thought.", cost=0.01)
        return Say(answer, cost=0.01)

    return handler


def to_judges(server):
    return [seen for seen in server.requests if seen.model != "writer"]
