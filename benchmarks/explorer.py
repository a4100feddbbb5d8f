"""How long the cutoff explorer takes to open, and to follow a key, on simulated distinct values.

    python benchmarks/explorer.py [CASES]

The app runs headless, and draws every frame as it would for a terminal. A time runs from the key
to the first frame that shows its outcome.
"""

import asyncio
import resource
import sys
import time

import numpy as np
from textual import events

from rocktui import Study
from rocktui.engine.cutoffs import cutoffs
from rocktui.tui.widgets.page import Page
from rocktui.tui.widgets.prose import Prose
from rocktui.tui.widgets.shell import Shell
from rocktui.tui.widgets.tabs import Tabs


class Bench(Shell):
    wanted, seen = "", None

    def _display(self, screen, renderable):
        if renderable is not None and not self._batch_count:
            frame = renderable.render_segments(self.console)
            if self.seen and self.wanted in frame:
                self.seen.set()

    async def timed(self, key, wanted):
        """Wall and CPU milliseconds."""
        self.wanted, self.seen = wanted, asyncio.Event()
        start = np.array([time.perf_counter(), time.process_time()])
        self.post_message(events.Key(key, None))
        await asyncio.wait_for(self.seen.wait(), 10)
        return 1000 * ([time.perf_counter(), time.process_time()] - start)


async def explore(study, size):
    def tab():
        from rocktui.tui.cutoffs import CutoffsTab

        return CutoffsTab(study)

    class Results(Page):
        def body(self):
            yield tabs

    tabs = Tabs()
    app = Bench(Results())
    async with app.run_test(size=size) as pilot:
        await tabs.fill({"First": lambda: Prose("First"), "Cutoffs": tab})
        app.screen.set_focus(tabs.front)
        await pilot.pause()
        say("open", [await app.timed("right_square_bracket", "Specificity")])
        await pilot.pause()

        async def moves(key, count=40):
            return [await app.timed(key, "Positive if") for _ in range(count)]

        say("key, bootstrap pending", await moves("right", 10))
        while tabs.front.report is None:
            await asyncio.sleep(0.1)
        for chart in ["dots", "rates", "post-test"]:
            tabs.front.show_chart(chart)
            await pilot.pause()
            say(f"key, on {chart}", await moves("left"))


def say(what, times):
    wall, cpu = np.transpose(times)
    print(f"  {what:28}{np.median(wall):7.0f}{wall.max():7.0f}{np.median(cpu):7.0f}")


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    truth = np.arange(count) % 2
    ratings = np.random.default_rng(1).normal(truth)
    studies = {
        "independent": Study.from_arrays(truth, ratings),
        "clusters of 4": Study.from_arrays(truth, ratings, clusters=np.arange(count) // 4),
    }
    print(f"{f'{count:,} cases, in ms':30} median  worst    CPU")
    for name, study in studies.items():
        for size in [(80, 24), (140, 45)]:
            print(f"{name}, {size[0]}x{size[1]}")
            asyncio.run(explore(study, size))
        start = time.process_time()
        cutoffs(study)
        print(f"{name}, whole report: {time.process_time() - start:.1f} s of CPU")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
