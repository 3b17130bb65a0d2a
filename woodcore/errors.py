"""Failures that a user can put right."""


class WoodcoreError(Exception):
    """An expected failure. Its message names the cause and the remedy."""


class UnreadableFile(WoodcoreError):
    """One file cannot be used. Its message is the reason, to be shown beside the file's name."""


def describe(error: WoodcoreError | OSError) -> str:
    """The sentence to show for an expected failure."""
    if isinstance(error, WoodcoreError):
        return str(error)
    place = f" ({error.filename})" if error.filename else ""
    return (
        f"{error.strerror or error}{place}. Check that the folder exists, that you may write to "
        "it and that the disk has room, then try again."
    )
