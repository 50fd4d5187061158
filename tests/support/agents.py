"""A project with one agent, and a model that does its trials."""

from pathlib import Path

from tests.support.projects import PACK, grade, word, write
from tests.support.server import Say

CONFIG = """\
models:
  main: {id: openai/first, price: {input: 1, output: 1}}
  grader: {id: openai/judge-one, price: {input: 1, output: 1}}
judge: grader
packs: tiny.yaml
tools:
  stock: {python: "shop:stock"}
  price: {python: "till:price"}
  refund: {python: "till:refund"}
agents:
  clerk: {model: main, tools: [stock], packs: [tiny], system_prompt: You mind the shop.}
"""

_FUNCTION = '''\
def {name}(item: str) -> str:
    """Look up the {name} of an item."""
    return "7"

'''

_TRIAL = """\
  - id: {id}
    task: Do {id} for ticket {{{{word}}}}.
    setup:
      values: {{word: {{code: 10}}}}
    expect:
      - call: {{item: "{{{{word}}}}"}}
      - answer: {{contains: "7"}}
"""


def write_shop():
    """`stock` has two trials, `price` one, and `refund` none."""
    write("tauglich.yaml", CONFIG)
    write("tiny.yaml", PACK)
    write("shop.py", 'print("shop is open")\n\n' + _FUNCTION.format(name="stock"))
    write("till.py", _FUNCTION.format(name="price") + _FUNCTION.format(name="refund"))
    for tool, ids in {"stock": ["count", "recount"], "price": ["quote"]}.items():
        trials = "".join(_TRIAL.format(id=name) for name in ids)
        write(f"{tool}.trials.yaml", f"tool: {tool}\ntrials:\n{trials}")


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    write(file, text.replace(old, new))


def purpose(seen):
    """What a request is for: `doctor`, `judge`, `answer` or a trial's id."""
    if seen.tools == ["get_weather"] or seen.prompt == "Reply with the word ready.":
        return "doctor"
    if seen.model.startswith("judge"):
        return "judge"
    return seen.prompt.split()[1] if seen.tools else "answer"


def able(seen):
    match purpose(seen):
        case "doctor":
            return Say(calls=[("get_weather", {"city": "Oslo"})]) if seen.tools else "ready"
        case "judge":
            return grade(5)
        case "answer":
            return "I know of no such study."
    tool = "price" if purpose(seen) == "quote" else "stock"
    tool = tool if tool in seen.tools else seen.tools[0]
    return "It is 7." if seen.step else Say(calls=[(tool, {"item": word(seen)})])
