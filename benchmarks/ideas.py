"""What each idea in `dem` and `dem-plus` adds: headline and macro F1 without it, refitted from a run folder.

python -m benchmarks.ideas RUN [ENSEMBLE...]
"""

import re
import sys
from collections.abc import Iterator

import dem
from dem.combiners.registry import make_combiner
from dem.experiments.runs.results import RunResults
from dem.learners.scores import tally
from dem.predictors.registry import PAPER_PREDICTORS


def variants(run: RunResults, name: str) -> Iterator[tuple[str, dict, list[str]]]:
    members, settings = run.named("learner"), run.systems[name].settings
    yield "nothing", {}, members
    if run.held_out.shifted:
        yield "folds that share few names", {"shifted": False}, members
    yield "the weight of O", {"o_weight": 1}, members
    for group in (PAPER_PREDICTORS, ["span"], ["entity"], ["elsewhere"], ["before", "after"]):
        if group[0] in settings["predictors"]:
            kept = [predictor for predictor in settings["predictors"] if predictor not in group]
            yield " ".join(group), {"predictors": kept}, members
    if "min_cases" in settings:
        yield "harder pruning", {"min_cases": 2, "confidence": 0.25}, members
    if "whole_spans" in settings and not run.panel.io:
        yield "whole spans", {"whole_spans": False}, members
    if "consistency" in settings and run.panel.io:
        yield "consistency", {"consistency": 0}, members
    if "rarity" in settings and run.panel.io:
        yield "the weight of rare types", {"rarity": 0}, members
    if run.info["data"]["adapt"] and "shared" in settings:
        yield "the shared forest", {"shared": False}, members
        yield "leaning less", {"lean": True}, members
    groups = {"members for each corpus": "@(?!adapt)", "twins": "@adapt", "transformers": "transformer"}
    for label, mark in groups.items():
        if any(re.search(mark, member) for member in members):
            yield label, {}, [member for member in members if not re.search(mark, member)]


def main() -> None:
    run = dem.open_run(sys.argv[1])
    for name in sys.argv[2:] or ("dem", "dem-plus"):
        for label, settings, members in variants(run, name):
            combiner = make_combiner(name, {**run.systems[name].settings, **settings})
            panel = run.held_out.fitting(combiner.shifted).only(members)
            found = combiner.fit(panel, panel.codes(run.held_out.gold)).predict(run.panel.only(members))
            scores = tally(run.gold, found, run.headline, run.test.io).summary()
            print(f"{name} without {label}: {100 * scores['f1']:.1f}, macro {100 * scores['macro_f1']:.1f}")


if __name__ == "__main__":
    main()
