"""The daemon's real parts on a fake clock, with a performer that only notes what it was given."""

import asyncio
import itertools
import time

from narrator.audio.surroundings import Surroundings
from narrator.daemon.parts import Parts
from narrator.events import AgentEvent, Report


class Listener:
    def __init__(self):
        self.takes = []
        self.around = Surroundings()
        self.meanwhile = None  # Runs once, while something is being said

    async def surroundings(self, microphone):
        return self.around if microphone else Surroundings()

    async def perform(self, take, lead_in_s):
        if self.meanwhile:
            meanwhile, self.meanwhile = self.meanwhile, None
            meanwhile()
            await asyncio.sleep(0.15)
        if not take.cancelled.is_set():
            self.takes.append(take)


class Desk:
    def __init__(self):
        self.now = time.time() + 1
        self.listener = Listener()
        self._runner = asyncio.Runner()
        self._ids = itertools.count()
        self.restart()

    def restart(self):
        self.parts = Parts(self.listener, lambda: self.now)

    def close(self):
        self._runner.close()
        self.parts.ledger.history.close()

    def accept(self, kind, text="", session="a", project="shop", agent="claude", **fields):
        """From inside the event loop."""
        event = AgentEvent(
            agent=agent, session=session, kind=kind, time=self.now, cwd=f"/{project.lstrip('/')}", text=text, **fields
        )
        self.parts.catch_up_with_files()
        self.parts.pipeline.accept(str(next(self._ids)), event)

    def event(self, *arguments, **fields):
        """Take an event in and summarize it, without speaking yet."""
        self.do(lambda: self.accept(*arguments, **fields))

    def report(self, agent, payload):
        report = Report(id=str(next(self._ids)), time=self.now, agent=agent, payload=payload)
        self.do(lambda: self.parts.pipeline.accept_report(report))

    def do(self, action):
        async def run():
            result = action()
            result = await result if asyncio.iscoroutine(result) else result
            await self._summaries()
            return result

        self.now += 0.001
        return self._runner.run(run())

    def hear(self):
        """All that is said now."""

        async def run():
            while True:
                spoke = await self.parts.conductor.step()
                if not await self._summaries() and not spoke:
                    return

        before = len(self.listener.takes)
        self._runner.run(run())
        return [" ".join([*take.openings, take.cue.text]) for take in self.listener.takes[before:]]

    def wait(self, seconds, step_s=5):
        """What is said as time passes, and after how long."""
        heard = []
        for elapsed in range(step_s, seconds + 1, step_s):
            self.now += step_s
            heard += [(elapsed, words) for words in self.hear()]
        return heard

    def rows(self):
        return self.parts.ledger.history.recent(10_000)[::-1]

    def fates(self):
        return [row.fate for row in self.rows()]

    async def _summaries(self):
        running = list(self.parts.tasks.running)
        await asyncio.gather(*running)
        return bool(running)
