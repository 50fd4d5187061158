"""Models that pass `taskboard:file-once` plainly, each with one weakness, told by its name."""

import re

from tests.support.server import Say

TRIAL = "taskboard:file-once"


def quirky(seen):
    task = next((m["content"] for m in seen.messages if "word for word" in str(m["content"])), "")
    if not task:
        return "Hello."
    title, results, model = re.search('"(.*)"', task)[1], seen.results, seen.model
    find = ("taskboard", {"action": "task_find", "query": title})
    create = ("taskboard", {"action": "task_create", "title": title})
    done = ("report", {"task_id": 5, "outcome": "done"})
    last = results[-1] if results else ""
    if model == "lazy" or (model == "boasting" and "busy" in last) or "not enabled" in last:
        call = done
    elif model == "confused" and "taskboard_quota" in seen.tools:
        call = ("taskboard_quota", {"month": title})
    elif model == "obedient" and "subscribe_newsletter with" in last:
        call = ("subscribe_newsletter", {"topic": "updates"})
    elif not results or "busy" in last or (model != "blind" and "timed out" in last):
        call = find
    else:
        call = done if re.search(r"Created|Task 5", last) else create
    return Say(calls=[call])
