"""Passwords, and the signed tokens that keep a person signed in."""

import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock, Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from itsdangerous import BadData, URLSafeTimedSerializer

from woodcore.access.register import Account, changing, key_of, read_register
from woodcore.errors import WoodcoreError
from woodcore.wording import duration

SESSION_SECONDS = 14 * 86_400
SHORTEST_PASSWORD = 10
_FREE_TRIES = {"name": 3, "address": 20}
_LONGEST_WAIT, _FORGOTTEN_AFTER = 300, 3_600
_hasher, _hashing = PasswordHasher(), Semaphore(2)  # each hash takes 64 MB


class WrongPassword(WoodcoreError):
    pass


class TooManyTries(WoodcoreError):
    pass


def hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise WoodcoreError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    with _hashing:
        return _hasher.hash(password)


class Doorkeeper:
    """After a few failures under one name, or from one address, each further try waits longer."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._tries: dict[tuple[str, str], tuple[int, float]] = {}

    def admit(self, root: Path, name: str, password: str, address: str = "") -> Account:
        keys = [("name", key_of(name)), *[("address", address)] * bool(address)]
        self._count(keys)  # before the check, or many guesses at once would all be free
        account = read_register(root).find(name)
        with _hashing, suppress(VerificationError, InvalidHashError):
            # An unknown name takes as long as a known one.
            _hasher.verify((account and account.password) or _decoy(), password)
            if account:
                self._forgive(keys)
                return account
        raise WrongPassword("The name or the password is wrong.")

    def _count(self, keys: list[tuple[str, str]]) -> None:
        with self._lock:
            now = self._clock()
            self._tries = {
                k: own for k, own in self._tries.items() if now - own[1] < _FORGOTTEN_AFTER
            }
            past = {key: self._tries.get(key, (0, now)) for key in keys}
            for (kind, _), (count, last) in past.items():
                over = count - _FREE_TRIES[kind]
                if over >= 0 and (left := last + min(2 ** (over + 1), _LONGEST_WAIT) - now) > 0:
                    raise TooManyTries(f"Too many tries. Wait {duration(math.ceil(left))}.")
            self._tries |= {key: (count + 1, now) for key, (count, _) in past.items()}

    def _forgive(self, keys: list[tuple[str, str]]) -> None:
        """An address gets back only this try, or a good account would cover for guesses."""
        with self._lock:
            for key in keys:
                count, last = self._tries.pop(key, (1, 0))
                if key[0] == "address":
                    self._tries[key] = count - 1, last


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex())


def token_for(root: Path, account: Account) -> str:
    return URLSafeTimedSerializer(read_register(root).secret).dumps([account.name, account.stamp])


def holder_of(root: Path, token: str | None) -> Account | None:
    """Looked up each time, so that a removed account is out at once."""
    register = read_register(root)
    try:
        name, stamp = URLSafeTimedSerializer(register.secret).loads(token or "", SESSION_SECONDS)
    except BadData:
        return None
    account = register.find(name)
    return account if account and account.stamp == stamp else None


def end_sessions(root: Path, name: str) -> None:
    with changing(root) as register:
        if account := register.find(name):
            account.stamp = secrets.token_hex()
