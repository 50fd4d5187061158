from tests.support.agents import able, edit, purpose, write_shop
from tests.support.cli import tauglich
from tests.support.projects import run_json, write
from tests.support.server import Server, closed_url

LISTED = {
    "data": [
        {"id": "big", "context_length": 8000, "pricing": {"prompt": "2e-6", "completion": "8e-6"}},
        {"id": "odd\x1b[2J[/bold]"},
    ]
}


def test_listed_aliased_and_embedded_models_are_searchable_and_an_outage_hides_none():
    with Server("ok", pages={"/v1/models": LISTED}) as server:
        write(
            "tauglich.yaml",
            f"""\
endpoints:
  lab: {{base_url: "{server.url}", local: false}}
  gone: {{base_url: "{closed_url()}"}}
models:
  fast: {{id: lab/big, price: {{input: 1, output: 3}}}}
""",
        )
        done = tauglich("models")
        found = run_json("models", "LAB", "big")
    assert (done.returncode, server.requests) == (0, [])
    assert "local/smollm2-135m" in done.stdout
    assert "lab/odd\\x1b[2J[/bold]" in done.stdout
    assert "The models of gone are not listed" in done.stderr
    prices = [
        (m["name"], m["input_price"], m["output_price"], m["context"]) for m in found["models"]
    ]
    assert prices == [("fast", 1, 3, 8000), ("lab/big", 2, 8, 8000)]


def test_the_cheapest_is_the_cheapest_that_passed_as_things_are_today():
    write_shop()
    aliases = "".join(
        f"  {name}: {{id: openai/{name}, price: {{input: {usd}, output: {usd}}}}}\n"
        for name, usd in {"sloppy": 0.01, "thrifty": 0.1}.items()
    )
    edit("tauglich.yaml", "models:\n", f"models:\n{aliases}")

    def handler(seen):
        return "No idea." if (seen.model, purpose(seen)) == ("sloppy", "recount") else able(seen)

    with Server(handler) as server:
        models = ["-m", "main", "-m", "sloppy", "-m", "thrifty"]
        assert tauglich("run", "stock", *models, env=server.env).returncode == 1
        done = tauglich("models", "--tool", "stock", env=server.env)
        assert "Cheapest to pass stock: thrifty" in done.stdout
        assert "✗ 1/2" in next(line for line in done.stdout.splitlines() if "sloppy" in line)

        edit("tauglich.yaml", "openai/thrifty", "openai/other")
        advice = run_json("models", "--tool", "stock", env=server.env)["recommendation"]
        assert (advice["cheapest"]["model"], advice["unproven"]) == ("main", ["thrifty"])

        edit("shop.py", "Look up", "Find")
        done = tauglich("models", "--tool", "stock", env=server.env)
    assert "No model has passed stock." in done.stdout
    assert "2/2 stale" in done.stdout
