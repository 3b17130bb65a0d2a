"""Training an unzipped pack, alone or under torchrun: `python -m woodcore.learning`."""

import argparse
import os
import time
from datetime import timedelta
from pathlib import Path

import torch.distributed as dist

from woodcore.errors import WoodcoreError, describe
from woodcore.learning.devices import Device, device_names
from woodcore.learning.packs import PACKED_RUN, RESULTS, write_results
from woodcore.learning.run_folder import RunFolder
from woodcore.learning.team import Team
from woodcore.learning.training import train
from woodcore.progress import Progress, silent
from woodcore.wording import progress_text

_SECONDS_BETWEEN_LINES = 10


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m woodcore.learning", description=__doc__)
    parser.add_argument("pack", nargs="?", type=Path, default=Path(), help="default: this folder")
    parser.add_argument("--device", help="cuda, mps or cpu (default: the first that there is)")
    parser.add_argument("--rendezvous", default="env://", help="or file:///a/new/shared/file")
    arguments = parser.parse_args()
    pack, folder = arguments.pack, RunFolder(arguments.pack / PACKED_RUN)
    team = Team(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))
    names = device_names(arguments.device)
    device = Device.named(names[int(os.environ.get("LOCAL_RANK", 0)) % len(names)])
    device.select()
    if team.size > 1:
        dist.init_process_group(
            "nccl" if device.place.type == "cuda" else "gloo",
            arguments.rendezvous,
            timedelta(hours=2),  # one machine may take much longer to read the images
            team.size,
            team.rank,
        )
    train(
        folder, pack / "images", pack / "cache", device, team, _printer() if team.leads else silent
    )
    if team.leads:
        write_results(folder, pack / RESULTS)
        print(f"Finished. Take {(pack / RESULTS).resolve()} back to Woodcore.")
    if team.size > 1:
        dist.destroy_process_group()


def _printer() -> Progress:
    printed = 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal printed
        if time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
            printed = time.monotonic()
            print(progress_text(stage, done, total), flush=True)

    return report


if __name__ == "__main__":
    try:
        main()
    except (WoodcoreError, OSError) as failure:
        raise SystemExit(describe(failure)) from None
