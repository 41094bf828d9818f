"""The server's side of static/sweep.js: it offers a sweep, and sends the reels that are asked for."""

import json
from itertools import batched
from typing import NamedTuple

from ..compute import results
from ..compute.calls import Call, Effort
from ..compute.plans import Plan, Status, Together
from ..compute.scheduler import Visitor
from ..compute.stream import Stream
from ..sweeps.base import Sweep
from ..sweeps.reels import live_reel
from .components import Browser, Message


class Cutting(NamedTuple):
    frames: int  # in a reel, which then takes about a tenth of a second
    reach: int  # reels that are fetched on either side of the slider


WHOLE = Cutting(frames=25, reach=100)
NEAR = Cutting(frames=4, reach=3)


class Sweeper:
    def __init__(self, browser: Browser, visitor: Visitor) -> None:
        self.sweep: Sweep | None = None
        self._browser = browser
        self._serial = 0
        self._reels: list[tuple[float, ...]] = []
        self._asked = 0
        self._stream = Stream(visitor, self._got)
        browser.listen(self._received)

    def offer(self, sweep: Sweep | None, at: float | None = None) -> None:
        """`at` is the value on the plots. A notebook gets no sweeps, which would hold up its kernel."""
        if not self._browser.served:
            return
        if sweep != self.sweep:
            self._stream.cancel()
            self.sweep = sweep
            self._serial += 1
            self._browser.sweep = self._announcement(sweep) if sweep else ""
        if at is not None:
            self._browser.at = json.dumps(at)

    def _announcement(self, sweep: Sweep) -> str:
        experiment = sweep.setup.experiment
        is_light = results.effort(experiment, len(sweep.values)) is Effort.QUICK
        cutting = WHOLE if is_light and experiment.problem.basis.domain.dim == 1 else NEAR
        self._reels = list(batched(sweep.values, cutting.frames, strict=False))
        firsts = [reel[0] for reel in self._reels]
        return json.dumps(
            {"serial": self._serial, "name": sweep.name, "firsts": firsts, "reach": cutting.reach}
        )

    def _received(self, message: Message) -> None:
        match message.action, message.numbers:
            case "check", (count,):
                self._browser.checked = int(count)
            case "reel", (self._serial, place) if self.sweep and 0 <= place < len(self._reels):
                self._asked = int(place)
                self._stream.cancel()
                self._stream.request(
                    Together((Call(live_reel, (self.sweep, self._reels[self._asked]), Effort.SPARE),))
                )

    def _got(self, plan: Plan, status: Status) -> None:
        """After a failure the browser gets nothing, and leaves those values to the server."""
        if status.share == 1:
            self._browser.send_reel(self._serial, self._asked, status.result[0] if status.result else "")
