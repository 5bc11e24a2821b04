"""The child process that calls the model. Its standard input is a socket to the parent, and it ends with that."""

import asyncio
import gc
import os
import socket

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.summary import calls
from narrator.summary.calls import Call, Loaded
from narrator.summary.llm import Model


async def _serve() -> None:
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=0))
    try:
        model = Model(await calls.receive(reader, SummarySettings))
    except NarratorError as error:
        return calls.send(writer, Loaded(error=str(error)))
    await model.rehearse()
    gc.freeze()  # A full collection over litellm takes longer than a call
    calls.send(writer, Loaded(provider=model.provider))

    async def answer(number: int, call: Call) -> None:
        try:
            calls.send(writer, (number, await model.ask(call)))
        except NarratorError as error:
            calls.send(writer, (number, str(error)))

    async with asyncio.TaskGroup() as answering:
        while True:
            answering.create_task(answer(*await calls.receive(reader, tuple[int, Call])))


if __name__ == "__main__":
    try:
        asyncio.new_event_loop().run_until_complete(_serve())
    finally:
        os._exit(0)  # litellm's threads would keep the process alive
