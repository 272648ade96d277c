"""How often a run's entities are right, by the confidence that its model gives them.

python -m benchmarks.confidences RUN
"""

import sys

import numpy as np

import dem


def main() -> None:
    run, ensemble = dem.open_run(sys.argv[1]), dem.load(sys.argv[1]).ensemble
    found = ensemble.combiner.predict(run.panel)
    confidences = ensemble.calibration.confidences(run.panel, found)
    pairs = zip(run.test, found.spans(), strict=True)
    right = np.array([span in sentence.spans for sentence, spans in pairs for span in spans])
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1)):
        chosen = (confidences > low) & (confidences <= high)
        mean, share = confidences[chosen].mean(), right[chosen].mean()
        print(f"{low} to {high}: {chosen.sum():,} entities, mean confidence {mean:.2f}, right {share:.2f}")


if __name__ == "__main__":
    main()
