"""Jobs for the tests."""

import os
import sys
import time


def wait(work):
    """Until there is a file named go. It gives its process id as its progress."""
    try:
        sys.stdout.write("مرحبا <i>\n")
        work.progress("Waiting", os.getpid(), os.getpid())
        while not (work.folder.root / "go").exists():
            time.sleep(0.02)
    finally:
        sys.stdout.write("cleaned up\n")
    return {"went": True}
