"""A team's task board."""

import re
from typing import Any

from tauglich.engine import Tool, ToolError, World

MAX_HITS = 10

Task = dict[str, Any]


class Taskboard(Tool):
    name = "taskboard"
    description = (
        "The team's task board, with one task per problem. Search before you create: "
        "if a problem has an open task, add a comment to it."
    )
    parameters = {
        "type": "object",
        "properties": {
            "action": {
                "type": "string",
                "enum": ["task_find", "task_get", "task_create", "task_comment", "task_close"],
            },
            "query": {"type": "string", "description": "For task_find: words, in any order."},
            "id": {"type": "integer"},
            "title": {"type": "string", "description": "For task_create."},
            "text": {"type": "string", "description": "A new task's details, or a comment."},
        },
        "required": ["action"],
    }
    trials = "trials.yaml"

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        action, text = arguments["action"], arguments.get("text", "").strip()
        title = arguments.get("title", "").strip()
        if action == "task_find":
            return _find(world.tasks, arguments.get("query") or title or text)
        if action == "task_create":
            return _create(world.tasks, title, text)
        task = _by_id(world.tasks, arguments)
        if action == "task_get":
            comments = [f"Comment: {comment}" for comment in task["comments"]]
            return "\n".join(filter(None, [_headline(task), task["body"], *comments]))
        if text:
            task["comments"].append(text)
        if action == "task_close":
            task["status"] = "closed"
            return f"Closed task {task['id']}."
        if not text:
            raise ToolError("task_comment needs text")
        return f"Commented on task {task['id']}."


def _find(tasks: list[Task], query: str) -> str:
    """Best match first. With no words, the whole board."""
    words = _words(query)
    scored = [(_score(task, words), task) for task in tasks]
    hits = sorted((hit for hit in scored if hit[0] or not words), key=lambda hit: -hit[0])
    lines = [_headline(task) for _, task in hits[:MAX_HITS]]
    if len(hits) > MAX_HITS:
        lines.append(f"Only the first {MAX_HITS} of {len(hits)} tasks are shown.")
    return "\n".join(lines) or "No task matches."


def _score(task: Task, words: set[str]) -> int:
    rest = " ".join([task["body"], *task["comments"]])
    return 3 * _shared(words, _words(task["title"])) + _shared(words, _words(rest))


def _shared(sought: set[str], present: set[str]) -> int:
    """A word of some length also finds the longer ones that it starts: Kurs finds Kurse."""
    return sum(
        word in present or (len(word) > 3 and any(other.startswith(word) for other in present))
        for word in sought
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _create(tasks: list[Task], title: str, body: str) -> str:
    if not title:
        raise ToolError("task_create needs title")
    number = max((task["id"] for task in tasks), default=0) + 1
    tasks.append({"id": number, "title": title, "body": body, "status": "open", "comments": []})
    return f"Created task {number}."


def _by_id(tasks: list[Task], arguments: dict[str, Any]) -> Task:
    if "id" not in arguments:
        raise ToolError(f"{arguments['action']} needs id")
    for task in tasks:
        if task["id"] == arguments["id"]:
            return task
    raise ToolError(f"there is no task {arguments['id']}")


def _headline(task: Task) -> str:
    return f"Task {task['id']} ({task['status']}): {task['title']}"
