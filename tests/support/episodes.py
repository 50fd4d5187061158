"""Short ways to write down what a model did in a built-in trial. Values are those of repeat 1."""

from tests.support.trials import built_in, play

SCHEMA = {"action": "schema"}


def query(sql):
    return {"action": "query", "sql": sql}


def execute(sql):
    return {"action": "execute", "sql": sql}


def shared(action, **arguments):
    return {"action": action, "workspace": "shared", **arguments}


def board(action, **arguments):
    return {"action": f"task_{action}", **arguments}


def fetch(url):
    return {"url": url}


async def outcome_of(trial, moves):
    return await play(await built_in(trial), *moves)
