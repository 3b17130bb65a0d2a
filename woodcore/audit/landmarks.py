"""Whether two pictures show the same spot of wood, however it is shifted, turned or cropped.

No two spots have their vessels in the same places, so enough matching points prove it.
"""

import cv2
import numpy as np

_POINTS = 300
_PER_POINT = 2 + 32 // 4
SIZE = _POINTS * _PER_POINT + 3
_CLOSE_BITS = 50
_FEWEST_MATCHES = 20
_LEAST_SPREAD = 0.1
_LEAST_OVERLAP = 0.75


def find_landmarks(grey: np.ndarray) -> np.ndarray:
    """ORB points as one row: each one's place and its 32 bytes, then their number and the size."""
    detector = cv2.ORB.create(_POINTS, nlevels=5, fastThreshold=5)
    # ORB looks at nothing within 31 pixels of an edge, and fails on a sliver.
    points, descriptors = (
        detector.detectAndCompute(grey, None) if min(grey.shape) > 62 else ((), None)
    )
    row, count = np.zeros(SIZE, np.float32), min(len(points), _POINTS)
    if descriptors is not None:
        table = row[:-3].reshape(_POINTS, _PER_POINT)
        table[:count, :2] = [point.pt for point in points[:count]]
        table.view(np.uint8)[:count, 8:] = descriptors[:count]
    row[-3:] = count, *grey.shape
    return row


def same_spot(first: np.ndarray, second: np.ndarray) -> bool:
    tables = [row[:-3].reshape(_POINTS, _PER_POINT)[: int(row[-3])] for row in (first, second)]
    if min(map(len, tables)) < _FEWEST_MATCHES:
        return False
    descriptors = [table.view(np.uint8)[:, 8:].copy() for table in tables]
    found = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(*descriptors)
    matches = [match for match in found if match.distance < _CLOSE_BITS]
    if len(matches) < _FEWEST_MATCHES:
        return False
    here = tables[0][[match.queryIdx for match in matches], :2]
    there = tables[1][[match.trainIdx for match in matches], :2]
    motion, agree = cv2.estimateAffinePartial2D(here, there, maxIters=200)
    if motion is None or agree.sum() < _FEWEST_MATCHES:
        return False
    # A burnt-in scale bar matches in every picture, but only in one corner.
    low, high = np.quantile(here[agree.ravel() > 0], [0.25, 0.75], axis=0)
    if (high - low).min() < _LEAST_SPREAD * first[-2:].min():
        return False
    moved, frame = cv2.transform(_corners(first), motion), _corners(second)
    shared, _ = cv2.intersectConvexConvex(moved, frame)
    areas = sorted(map(cv2.contourArea, (moved, frame)))
    return shared >= _LEAST_OVERLAP * areas[0] > 0


def _corners(row: np.ndarray) -> np.ndarray:
    height, width = row[-2:]
    return np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32)
