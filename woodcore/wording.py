"""Phrases that messages, pages and commands share."""

import math
from collections.abc import Iterable
from datetime import date, datetime


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def percent(share: float | None) -> str:
    return "untested" if share is None else f"{share:.1%}"


def chance(probability: float) -> str:
    """A model is never certain, so rounding must not make it look so."""
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"


def progress_text(stage: str, done: int, total: int) -> str:
    return f"{stage}: {done:,} of {total:,}" if total > 1 else stage


def duration(seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")


def moment(seconds: float) -> str:
    """From seconds since 1970, in this computer's time zone."""
    when = datetime.fromtimestamp(seconds)
    return f"{day(when)}, {when:%H:%M}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def change_in_odds(fall: float) -> str:
    """From a fall in log odds, such as 'fall 12 times'."""
    factor = math.exp(min(abs(fall), 20))
    if factor < 1.05:
        return "stay the same"
    return f"{'fall' if fall > 0 else 'rise'} {times(factor)} times"


def times(factor: float) -> str:
    return "over 1,000" if factor > 1000 else f"{factor:.{int(factor < 10)}f}"
