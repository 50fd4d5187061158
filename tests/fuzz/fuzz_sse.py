"""Fuzzes the event parser and the three stream readers. Needs `pip install atheris`.

python tests/fuzz/fuzz_sse.py -max_total_time=600 $(mktemp -d) \
    tests/engine/models/protocols/captures
"""

import sys

import atheris

with atheris.instrument_imports(include=["tauglich"]):
    from tauglich.engine.models import jsonio
    from tauglich.engine.models.client.bodies import PROTOCOLS
    from tauglich.engine.models.conversation import Draft
    from tauglich.engine.models.failures import Failure


def read(protocol, chunks):
    reader = protocol.reader(Draft())
    try:
        for chunk in chunks:
            reader.feed(chunk)
        reader.close()
        content = reader.content()
    except Failure as failure:
        return failure.cause
    assert len({call.id for call in content.calls}) == len(content.calls)
    (
        content.text + content.reasoning + "".join(c.name + c.arguments for c in content.calls)
    ).encode()
    replay = jsonio.encode(content.native)
    return reader.finish, reader.usage, content.text, content.reasoning, content.calls, replay


def check(data):
    """Any bytes give a reply or a `Failure`, and the same one however they are cut."""
    size = 1 + len(data) % 61
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    for protocol in PROTOCOLS.values():
        assert read(protocol, [data]) == read(protocol, chunks)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
