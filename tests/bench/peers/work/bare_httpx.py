"""The floor: a client per slot, with no streaming, no grading and no storage."""

import asyncio
import os
import ssl
import sys

import httpx

samples = iter(range(int(sys.argv[1])))
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"


async def slot(context):
    async with httpx.AsyncClient(verify=context, timeout=60, trust_env=False) as client:
        for number in samples:
            message = {"role": "user", "content": f"Say ok. sample-{number}"}
            response = await client.post(url, json={"model": "echo", "messages": [message]})
            assert response.json()["choices"]


async def main():
    context = ssl.create_default_context()
    await asyncio.gather(*(slot(context) for _ in range(64)))


asyncio.run(main())
