"""Large libraries are imported when first needed, and by one thread at a time.

Two threads that enter timm or scikit-learn by different modules deadlock, and one of them fails.
"""

from threading import RLock

loading_library = RLock()
