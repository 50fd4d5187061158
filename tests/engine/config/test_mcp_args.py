from tauglich.engine.config.load import load_config
from tests.support.projects import write


def test_a_program_with_args_is_the_same_server_as_a_command_list():
    write(
        "tauglich.yaml",
        """\
tools:
  listed: {mcp: {command: [npx, -y, shop, "80"]}}
  pasted:
    mcp: {command: npx, args: [-y, shop, 80]}
    variants:
      other: {mcp: {args: [old]}}
      own: {mcp: {command: [node, shop.js]}}
  spaced: {mcp: {command: /opt/my shop/run, args: []}}
""",
    )
    tools = load_config().tools
    commands = {name: server.command for name, server in tools["pasted"].servers.items()}
    assert commands == {
        "none": tools["listed"].servers["none"].command,
        "other": ["npx", "old"],
        "own": ["node", "shop.js"],
    }
    assert tools["spaced"].servers["none"].command == ["/opt/my shop/run"]
