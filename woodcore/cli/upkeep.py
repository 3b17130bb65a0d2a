"""`backup`, `restore`, `check` and `users`."""

import secrets
import sys
from argparse import Namespace

from woodcore.access.register import read_register
from woodcore.cli.output import open_workspace, show, table
from woodcore.errors import WoodcoreError
from woodcore.progress_bars import progress_bars
from woodcore.upkeep import accounts, backups, checking
from woodcore.wording import counted, listed
from woodcore.workspace import Workspace


def backup(arguments: Namespace) -> None:
    with progress_bars() as progress:
        made = backups.back_up(open_workspace(arguments), arguments.file, progress)
    lines = [f"Backed up {counted(made.files, 'file')} to {arguments.file}."]
    if made.faulty:
        lines.append(f"Missing or damaged already: {listed(made.faulty)}. Run `woodcore check`.")
    show(arguments, {"file": arguments.file} | vars(made), lines)


def restore(arguments: Namespace) -> None:
    root = Workspace.chosen_folder(arguments.workspace)
    with progress_bars() as progress:
        aside = backups.restore(arguments.file, root, progress, replace=arguments.replace)
    lines = [f"Verified the backup, and restored it to {root}."]
    lines += [f"The workspace that was there is now {aside}."] * bool(aside)
    show(arguments, {"workspace": str(root), "replaced": aside and str(aside)}, lines)


def check(arguments: Namespace) -> None:
    with progress_bars() as progress:
        found = checking.check(open_workspace(arguments), progress, arguments.copies)
    lines = [*found.repaired, *found.problems, *[found.sentence()] * (not found.problems)]
    show(arguments, vars(found), lines)
    if found.problems:
        raise WoodcoreError(found.sentence())


def users(arguments: Namespace) -> None:
    workspace, action, name = open_workspace(arguments), arguments.action, arguments.name
    if action and not name:
        raise WoodcoreError(f"`users {action}` needs a name, or for allow and disallow a folder.")
    password = None
    if action == "password" or (action == "add" and not arguments.provider):
        typed = arguments.password_stdin
        password = sys.stdin.readline().rstrip("\r\n") if typed else secrets.token_urlsafe(12)
    match action:
        case "add":
            accounts.add_account(workspace, name, arguments.role, password)
        case "roles":
            accounts.set_roles(workspace, name, arguments.role)
        case "password":
            accounts.reset_password(workspace, name, password or "")
        case "remove":
            accounts.remove_account(workspace, name)
        case "allow" | "disallow":
            accounts.allow_folder(workspace, name, allowed=action == "allow")
    register, made = read_register(workspace.root), None if arguments.password_stdin else password
    every = [
        {"name": own.name, "roles": own.roles, "provider": own.password is None}
        for own in register.accounts.values()
    ]
    rows = ((own.name, ", ".join(own.roles)) for own in register.accounts.values())
    lines = list(table(("name", "roles"), rows)) if every else ["Sign-in is not set up."]
    lines += [f"Allowed folder: {folder}" for folder in register.folders]
    lines += [f"The password of {name}, shown only now: {made}"] * bool(made)
    show(arguments, {"users": every, "folders": register.folders, "password": made}, lines)
