"""Starting runs, and the worker process that trains them."""
