"""`dem app`, the workbench in a browser. `halves.py` says how a part of it is added."""
