"""Put an encoder into the package, in 8 bits. Stored models depend on the one that is there.

python -m benchmarks.ship_encoder FOLDER
"""

import sys
from pathlib import Path

from dem.learners.encoder.pretrained import SHIPPED, read_pretrained

if __name__ == "__main__":
    read_pretrained(Path(sys.argv[1])).in_8_bits().save(SHIPPED)
