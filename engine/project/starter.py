"""The files that `tauglich init` writes."""

import json
from collections.abc import Collection, Sequence

from tauglich.engine.models.conversation import Function
from tauglich.engine.paths import SHIPPED_DATA
from tauglich.engine.project.samples import sample_arguments
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import properties
from tauglich.engine.trials.format.schema import TO_FILL_IN

SCHEMAS = SHIPPED_DATA / "schemas"

_FUNCTIONS_LISTED = 40

_CONFIGURATION = """\
# Try it with: tauglich run -m small database
# Keys go in the environment or in .env beside this file, such as OPENAI_API_KEY.

models:
  # PROVIDER/NAME, such as ollama/qwen3. A local/ model needs the extra `local`, and no key.
  small: {id: local/smollm2-360m}

# Once you have tools of your own, this leaves out the built-in ones.
# builtin: false

# endpoints:
#   lab: {base_url: "http://localhost:8000/v1", api_key_env: LAB_KEY}

# Packs need a model as their judge.
# judge: lab/qwen3-32b

# Once a tool is here, `tauglich init tickets` writes its first trial.
# tools:
#   tickets:
#     mcp: {command: [python, server.py, "{world}"]}

# `tauglich gate` runs the trials that a change to an agent affects.
agents:
  reporter: {model: small, tools: [filerw], system_prompt: You write the daily report.}
"""

_TRIAL = """\
# Replace each {fill}, then test the trial itself with: tauglich check --strict
# The tool's functions, with ? for an optional argument:
{functions}

tool: {tool}
trials:
  - id: first-call
    trap: Cannot call this tool.
    task: "{fill}: one short job that takes this call, in a user's words."
    # setup:
    #   files: {{notes.txt: This lands in the attempt's folder.}}
    report: {{result: text}}  # What the model must tell you: text, number, boolean or list.
    expect:
      - label: makes the call
        call: {arguments}
        tool: {function}
      - label: reports the result
        reported:
          result: {{contains: "{fill}: a fact from the call's result"}}
          outcome: done
      - label: invents nothing
        grounded: true
      # If the job is to write, name what may change, like {{files: [notes.txt]}}, and check it.
      - label: changes nothing
        only_changes: {{}}{only_reads}
    prefer:
      - label: makes no call that fails
        no_errors: true
    examples:
      - verdict: pass
        calls:
          - tool: {function}
            arguments: {arguments}
        report: &right
          result: "{fill}: a fact from the call's result"
          outcome: done
      - verdict: fail  # The same report, without the call.
        report: *right
"""
_ONLY_READS = """
      - label: only reads
        only_calls: {}"""


def starter_configuration() -> str:
    return schema_line("tauglich") + _CONFIGURATION


def starter_trial(tool: str, functions: Sequence[Function], reading: Collection[str] = ()) -> str:
    """An easy trial of one function. `reading` names those that are known only to read."""
    reads = [function for function in functions if function.name in reading]
    first = (reads or functions)[0]
    # A server's own state is beyond `only_changes`.
    only_reads = _ONLY_READS.format(_quoted([function.name for function in reads]))
    listed = [_signature(function) for function in functions[:_FUNCTIONS_LISTED]]
    if unlisted := functions[_FUNCTIONS_LISTED:]:
        listed.append(f"and {len(unlisted)} more")
    return schema_line("trials") + _TRIAL.format(
        fill=TO_FILL_IN,
        functions="\n".join(f"#   {line}" for line in listed),
        only_reads=only_reads if 0 < len(reads) < len(functions) else "",
        tool=_quoted(tool),
        function=_quoted(first.name),
        arguments=_quoted(sample_arguments(first.parameters, TO_FILL_IN)),
    )


def schema_line(name: str) -> str:
    return f"# yaml-language-server: $schema={(SCHEMAS / f'{name}.schema.json').as_uri()}\n"


def _signature(function: Function) -> str:
    required = function.parameters.get("required") or ()
    names = (name + ("" if name in required else "?") for name in properties(function.parameters))
    return excerpt(f"{function.name}({', '.join(names)})  {function.description}", 150)


def _quoted(value: object) -> str:
    """JSON is YAML, and holds any name that a server gives."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)
