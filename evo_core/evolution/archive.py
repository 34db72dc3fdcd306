"""The best of a search, kept varied: each pays for being near a better one, or related to it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..jobs import Job
from .engine import Scores
from .objectives import Looks, Objective, Trial

_SAME = 1e-4
_SWAPS = 8


class Choice:
    """Varied selections from one list of trials."""

    def __init__(self, trials: Sequence[Trial], costs: Scores, objective: Objective) -> None:
        looks = Looks([trial.look for trial in trials])
        self.distances = cache(lambda index: looks.distances(trials[index].look))
        self._costs, self._objective = costs, objective
        self._ancestors = np.array([trial.ancestor for trial in trials])

    def pick(self, among: Sequence[int], count: int) -> Job[tuple[list[int], Scores]]:
        """The best, then the best that is unlike it, and so on; and what each one costs then."""
        places = np.array(among)
        costs, ancestors = self._costs[places], self._ancestors[places]
        room, rivalry = np.full(len(places), np.inf), np.zeros(len(places))
        order: list[int] = []
        paid = []
        while len(order) < count and room.max() > _SAME:
            crowded = np.where(room > _SAME, self._objective.crowded(costs, room) + rivalry, np.inf)
            best = int(crowded.argmin())
            order.append(among[best])
            paid.append(crowded[best])
            room = np.minimum(room, self.distances(among[best])[places])
            room[best] = 0
            rivalry += self._objective.rivalry * (ancestors == ancestors[best])
            yield 1.0
        return order, np.array(paid)


class Archive:
    def __init__(self, objective: Objective, size: int) -> None:
        self._objective, self.size = objective, size
        # The best first. Fewer than `size` only if no more different ones were found.
        self.trials: list[Trial] = []
        self.costs: Scores = np.empty(0)

    def admit(self, trials: Sequence[Trial]) -> Job[None]:
        """It changes only for a new record, or to get better as a whole."""
        pool, kept = [*self.trials, *trials], list(range(len(self.trials)))
        costs = np.array([trial.cost for trial in pool])
        choice, paid = Choice(pool, costs, self._objective), self.costs
        order, crowded = yield from choice.pick(range(len(pool)), self.size)
        is_record = not kept or crowded[0] < paid[0]
        if is_record or (-len(order), crowded.sum()) <= (-len(kept), paid.sum()):
            kept, paid = order, crowded

        # A new trial can displace every pick after it, which hides its gain. Try each alone.
        distances = np.array([choice.distances(at) for at in kept])
        rooms = np.sort(distances, axis=0)[:2][-1]
        gains = self._objective.crowded(costs, rooms) - paid[distances.argmin(axis=0)]
        gains[kept] = np.inf
        for candidate in gains.argsort(kind="stable")[:_SWAPS].tolist():
            if candidate in kept:
                continue
            nearest = min(kept, key=lambda at: choice.distances(at)[candidate])
            others = [at for at in kept if at != nearest]
            order, crowded = yield from choice.pick([*others, candidate], len(kept))
            if len(order) == len(kept) and crowded[0] <= paid[0] and crowded.sum() < paid.sum():
                kept, paid = order, crowded
        self.trials, self.costs = [pool[at] for at in kept], paid
