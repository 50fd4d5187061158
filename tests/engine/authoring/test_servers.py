import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.engine.config.load import load_config
from tauglich.tui.cli import cli
from tests.support.projects import write

# As `codex mcp add` 0.177 wrote it.
CODEX = """\
[mcp_servers.memory]
command = "npx"
args = ["-y", "@modelcontextprotocol/server-memory@2026.8.31"]

[mcp_servers.memory.env]
MEMORY_FILE_PATH = "/home/me/memory.jsonl"
SHOP_TOKEN = "not-a-real-token"

[mcp_servers.far]
url = "http://127.0.0.1:9/mcp"
bearer_token_env_var = "FAR_TOKEN"
"""
VS_CODE = """\
{ // Two servers.
  "inputs": [{"type": "promptString", "id": "shop-key", "password": true}],
  "servers": {
    /* The first, at http://localhost. */
    "my shop": {"type": "stdio", "command": "python", "envFile": ".env",
      "args": ["${workspaceFolder}/shop.py", "{world}", 8080,],
      "env": {"KEY": "${input:shop-key}", "ZONE": "${env:ZONE}", "DEBUG": true, "NONE": null}},
    "database": {"command": "cmd", "args": ["/c", "npx.cmd", "db//x"]},
    "off": {"command": "x", "disabled": true},
  },
}
"""


def init(name, text, *more):
    done = CliRunner().invoke(cli, ["init", "--from", write(name, text), *more])
    assert done.exit_code in (0, 2), done.exception
    return done


def servers():
    tools = load_config().tools.items()
    return {name: tool.mcp.model_dump(exclude_defaults=True) for name, tool in tools if tool.mcp}


def test_codex_servers_join_a_configuration_whose_lines_all_stay():
    mine = "# Mine.\r\ntools:\r\n  far: {python: 'a:b'}  # Keep this.\r\n\r\nmodels: {}\r\n"
    Path("tauglich.yaml").write_bytes(mine.encode())
    Path("tauglich.yaml").chmod(0o640)
    done = init("config.toml", CODEX)
    assert servers() == {
        "memory": {
            "command": ["npx", "-y", "@modelcontextprotocol/server-memory@2026.8.31"],
            "env": {"MEMORY_FILE_PATH": "/home/me/memory.jsonl", "SHOP_TOKEN": "${SHOP_TOKEN}"},
        }
    }
    written = Path("tauglich.yaml").read_bytes().decode()
    assert set(mine.split("\n")) <= set(written.split("\n"))
    assert Path("tauglich.yaml").stat().st_mode & 0o777 == 0o640
    for said in ("put SHOP_TOKEN=... in .env", "memory has no {world}", "far is in tauglich.yaml"):
        assert said in done.stderr
    init("config.toml", CODEX)
    assert Path("tauglich.yaml").read_bytes().decode() == written


def test_one_server_can_be_picked():
    assert "works on real data" in init("config.toml", CODEX, "far").stderr
    headers = {"Authorization": "Bearer ${FAR_TOKEN}"}
    assert servers() == {"far": {"url": "http://127.0.0.1:9/mcp", "headers": headers}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_vs_code_with_comments_commas_and_its_own_variables(encoding):
    Path(".vscode").mkdir()
    Path(".vscode/mcp.json").write_text(VS_CODE, encoding, newline="\r\n")
    done = CliRunner().invoke(cli, ["init", "--from", ".vscode/mcp.json"])
    assert servers() == {
        "my-shop": {
            "command": ["python", f"{Path.cwd()}/shop.py", "{world}", "8080"],
            "env": {"KEY": "${SHOP_KEY}", "ZONE": "${ZONE}", "DEBUG": "true"},
        },
        "database-mcp": {"command": ["npx", "db//x"]},
    }
    assert "my-shop has no" not in done.stderr
    assert all(said in done.stderr for said in ("left out: envFile", "off is switched off"))


@pytest.mark.parametrize(
    "text",
    [
        '{"mcpServers": {"a": {"command": "npx -y shop"}}}',
        '{"projects": {"/x": {"mcpServers": {"a": {"command": "npx", "args": ["-y", "shop"]}}}}}',
        '{"mcp": {"servers": {"a": {"command": "npx", "args": ["-y", "shop"]}}}}',
        '{"mcp": {"a": {"type": "local", "command": ["npx", "-y", "shop"]}}}',
        '"a": {"command": "npx", "args": ["-y", "shop"]},',
    ],
)
def test_other_shapes_give_the_same_server(text):
    init("mcp.json", text)
    assert servers() == {"a": {"command": ["npx", "-y", "shop"]}}


SECRETS = {
    "named": {"env": {"DB_PASS": "tulip"}},
    "unnamed": {"env": {"SHOP": "tulip77!"}},
    "default": {"env": {"A": "${A:-tulip}"}},
    "dsn": {"env": {"DSN": "postgres://me:tul@ip-tulip@db/shop"}},
    "pairs": {"env": {"DSN": "Server=db;Password=tulip;"}},
    "json": {"env": {"HEADERS": '{"Authorization": "Bearer tulip"}'}},
    "option": {"args": ["--api-key", "tulip"]},
    "short": {"args": ["shop", "-p", "tulip77"]},
    "joined": {"args": ["--token=tulip"]},
    "signs": {"args": ["--password=a,tul&tul;tul'tul", "--env=DB_PASS=b,tulip"]},
    "cookies": {"args": ["mcp-remote", "--header", "Cookie: a=1; b=tulip"]},
    "docker": {"args": ["run", "-e", "SHOP_TOKEN=tulip", "shop"]},
    "remote": {"args": ["mcp-remote", "--header", "Authorization: Bearer tulip"]},
    "config": {"args": ["--config", '{"apiKey":"tulip"}']},
    "bare": {"args": ["sk-tulip0123456789"]},
    "address": {"args": ["postgresql://me:tulip@db/shop"]},
    "twice": {"args": ["tulip-and-rose"], "env": {"KEY": "tulip-and-rose"}},
    "query": {"url": "http://127.0.0.1:9/mcp?api_key=tulip&zone=eu"},
    "path": {"url": "http://127.0.0.1:9/s/tulip0aB3dE6gH9/mcp"},
    "user": {"url": "http://tulip@127.0.0.1:9/mcp"},
    "header": {
        "url": "http://127.0.0.1:9",
        "headers": {"X-Shop": "Bearer tulip", "Cookie": "a=tulip"},
    },
}


def test_no_secret_is_written_or_shown_wherever_it_stands():
    entries = {n: s if "url" in s else {"command": "run", **s} for n, s in SECRETS.items()}
    done = init("mcp.json", json.dumps({"mcpServers": entries}))
    written = Path("tauglich.yaml").read_text()
    assert not [line for line in (written + done.output).splitlines() if "tul" in line]
    found = servers()
    assert all(f"{name}: put " in done.stderr for name in SECRETS)
    assert found["query"]["url"] == "http://127.0.0.1:9/mcp?api_key=${QUERY_KEY}&zone=eu"
    assert found["dsn"]["env"] == {"DSN": "postgres://me:${DSN}@db/shop"}
    assert found["remote"]["command"][-1] == "Authorization: Bearer ${REMOTE_AUTHORIZATION}"
    assert sorted(path.name for path in Path.cwd().iterdir()) == ["mcp.json", "tauglich.yaml"]


def test_harmless_settings_stay():
    entry = {
        "command": [
            "uvx",
            "--from",
            "mcp-neo4j2==0.6.2",
            "context7",
            "--port",
            "8080",
            "/a1b2c3/x",
        ],
        "env": {
            "LOG_LEVEL": "debug",
            "REGION": "us-east-1",
            "BASE": "http://localhost:8000/v1",
            "GOOGLE_APPLICATION_CREDENTIALS": "/home/me/account.json",
            "STORE": "{world}/memory.jsonl",
        },
    }
    init("mcp.json", json.dumps({"mcpServers": {"a": entry}}))
    assert servers() == {"a": entry}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.json",
            '{// x\n"mcpServers": {\n"a": {"command": "C:\\Users"}}}',
            "a.json:3: This is not",
        ),
        (
            "a.json",
            '{// x\n"mcpServers": {\n"a": {}\n"b": {}}}',
            "a.json:4: This is not valid JSON",
        ),
        ("a.json", '{"mcpServers": {"a": {"url": "x"},\n"a": {}}}', "a.json:2: The key 'a' stands"),
        (
            "a.json",
            '{"mcpServers": {\n"a": {"args": ["x"]}}}',
            "a.json:2: The server a has neither",
        ),
        ("a.json", '{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "a list as `args`"),
        ("a.json", '{"mcpServers": {"a": {"url": "ftp://x"}}}', "no HTTP address"),
        ("a.json", '{"mcpServers": {}}', "names no server"),
        ("a.json", '{"colour": "red"}', "mcpServers"),
        ("a.toml", "[mcp_servers.a]\ncommand = tulip", "a.toml:2: This is not valid TOML"),
    ],
)
def test_a_bad_file_names_the_cause_and_the_place_and_nothing_is_written(name, text, message):
    done = init(name, text)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
    assert not Path("tauglich.yaml").exists()
