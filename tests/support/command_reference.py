"""Writes the reference part of docs/commands.md from the commands themselves.

python -m tests.support.command_reference
"""

from collections import Counter
from pathlib import Path

import click

from tauglich.tui.cli import COMMANDS, cli

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
START = "## Reference\n"


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def command_reference():
    root = click.Context(cli, info_name="tauglich")
    usages, options = {}, {}
    for name in cli.list_commands(root):
        command = cli.get_command(root, name)
        context = click.Context(command, root, info_name=name)
        usages[name] = " ".join([name, *command.collect_usage_pieces(context)[1:]])
        own = [param for param in command.params if isinstance(param, click.Option)]
        options[name] = [(option.get_help_record(context)[0], option.help or "") for option in own]
    uses = Counter(option for some in options.values() for option in some)

    lines = [START]
    for section, commands in COMMANDS.items():
        lines += [f"### {section}\n", "| Command | Does | Options |", "|---|---|---|"]
        for name, summary in commands.items():
            listed = [
                f"`{flag.split()[0]}`" if uses[flag, text] > 1 else f"`{flag}`: {text}"
                for flag, text in sorted(options[name], key=lambda option: uses[option] > 1)
            ]
            joined = "".join(f"{item}{'<br>' if ': ' in item else ' '}" for item in listed)
            row = [f"`{usages[name]}`", summary, joined.removesuffix("<br>")]
            lines.append(f"| {' | '.join(map(cell, row))} |")
        lines.append("")
    lines += ["### Options that commands share\n", "| Option | Meaning |", "|---|---|"]
    lines += [f"| `{cell(flag)}` | {cell(text)} |" for (flag, text), n in uses.items() if n > 1]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().split(START)[0] + command_reference())
