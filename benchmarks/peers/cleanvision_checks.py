"""CleanVision's checks of a folder, as its README runs them."""

import json
import sys

from cleanvision import Imagelab

if __name__ == "__main__":  # it starts processes of its own
    lab = Imagelab(json.load(sys.stdin)["folder"], verbose=False)
    lab.find_issues(verbose=False)
    print(json.dumps({"images": len(lab.issues)}))
