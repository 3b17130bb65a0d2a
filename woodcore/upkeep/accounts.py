"""Changing accounts and allowed folders. The first account turns sign-in on."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from woodcore.access.register import Account, Register, changing, key_of
from woodcore.access.roles import ROLES
from woodcore.access.sessions import Doorkeeper, hashed
from woodcore.catalog.migrations import recorded_format, refuse_newer
from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

_LONGEST_NAME = 120
_own_password = Doorkeeper()


def add_account(
    workspace: Workspace, name: str, roles: Collection[str], password: str | None
) -> None:
    """Without a password, `name` is the email address that the institution's provider gives."""
    name, stored = tidy(name), None if password is None else hashed(password)
    if not 0 < len(name) <= _LONGEST_NAME or (password is None and "@" not in name):
        raise WoodcoreError(
            "Give a name and a password, or the email address that the provider knows."
        )
    with _administering(workspace) as register:
        if register.find(name):
            raise WoodcoreError(f"There is already an account called {name}. Choose another name.")
        register.accounts[key_of(name)] = account = Account(name, _checked(roles), stored)
        register.note(workspace.person, f"Added {name} as {' and '.join(account.roles)}.")


def set_roles(workspace: Workspace, name: str, roles: Collection[str]) -> None:
    with _administering(workspace) as register:
        account = _found(register, name)
        account.roles = _checked(roles)
        register.note(workspace.person, f"Made {account.name} {' and '.join(account.roles)}.")


def remove_account(workspace: Workspace, name: str) -> None:
    """What they did stays in the history under their name."""
    with _administering(workspace) as register:
        account = register.accounts.pop(key_of(_found(register, name).name))
        register.note(workspace.person, f"Removed the account of {account.name}.")


def reset_password(workspace: Workspace, name: str, password: str) -> None:
    workspace.require("administer")
    _set_password(workspace, name, password)


def change_own_password(workspace: Workspace, old: str, new: str) -> None:
    _set_password(workspace, _own_password.admit(workspace.root, workspace.person, old).name, new)


def allow_folder(workspace: Workspace, folder: str | Path, *, allowed: bool = True) -> None:
    with _administering(workspace) as register:
        place = Path(folder).expanduser().resolve()
        if not allowed and str(place) not in register.folders:
            raise WoodcoreError(f"{place} is not one of the allowed folders.")
        if allowed and not place.is_dir():
            raise WoodcoreError(f"There is no folder at {place}. Check the spelling.")
        if allowed and (
            workspace.root.is_relative_to(place) or place.is_relative_to(workspace.root)
        ):
            raise WoodcoreError(f"{place} overlaps the workspace. Allow a folder beside it.")
        register.folders = sorted(
            {*register.folders} - {str(place)} | ({str(place)} if allowed else set())
        )
        register.note(workspace.person, f"{'Allowed' if allowed else 'Closed'} the folder {place}.")


def _set_password(workspace: Workspace, name: str, password: str) -> None:
    """It signs them out everywhere."""
    stored = hashed(password)
    with changing(workspace.root) as register:
        account = _found(register, name)
        account.password, account.stamp = stored, secrets.token_hex()
        register.note(workspace.person, f"Set a new password for {account.name}.")


@contextmanager
def _administering(workspace: Workspace) -> Iterator[Register]:
    workspace.require("administer")
    refuse_newer(recorded_format(workspace))
    with changing(workspace.root) as register:
        yield register
        if not any("administrator" in own.roles for own in register.accounts.values()):
            raise WoodcoreError("A lab needs an administrator. Give someone that role first.")


def _found(register: Register, name: str) -> Account:
    if account := register.find(name):
        return account
    raise WoodcoreError(f"There is no account called {name}. Check the spelling.")


def _checked(roles: Collection[str]) -> list[str]:
    if not roles or not ROLES.keys() >= set(roles):
        raise WoodcoreError(f"Give one or more of the roles {', '.join(ROLES)}.")
    return [role for role in ROLES if role in roles]
