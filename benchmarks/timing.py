"""Times contenders in turn, so that a machine's moods touch them alike."""

import time
from collections.abc import Callable, Mapping
from statistics import median

Contender = Callable[[int], float]
"""Does a round's work, and returns how much that was. Round 0 is the warm-up."""


def race(
    contenders: Mapping[str, Contender],
    rounds: int,
    unit: str,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Prints each one's median rate, its spread, and its ratio to the first."""
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for number in range(rounds + 1):
        for name, contender in contenders.items():
            started = clock()
            amount = contender(number)
            if number:
                rates[name].append(amount / (clock() - started))
    medians = {name: median(each) for name, each in rates.items()}
    first = next(iter(medians.values()))
    for name, each in rates.items():
        spread = f"{min(each):,.0f} to {max(each):,.0f}"
        print(f"{name:<36}{medians[name]:>12,.0f} {unit} ({spread})  x{medians[name] / first:.2f}")
    return medians


def rate(work: Callable[[], float]) -> float:
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def best_rate(work: Callable[[], object], amount: float) -> float:
    def counted() -> float:
        work()
        return amount

    return max(rate(counted) for _ in range(10))
