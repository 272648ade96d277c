"""`dem explain`."""

import json
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from dem.cli.common import device_option, ensemble_option, llm_url_option
from dem.cli.display import console, print_table
from dem.cli.pictures import check_picture_file, write_picture
from dem.corpora.errors import DemError
from dem.models.explaining import ABSTAINS, MAX_TEXT, Case, Explanation, explanations_of, has_tree, with_tree
from dem.models.loading import load
from dem.models.model import Model
from dem.predictors.descriptions import tree_terms

_OF_BOOKS = ("person", "date")  # only a tagged book's mentions have these


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("text", required=False)
@click.option("--overruled", is_flag=True, help="Also explain words that only some learners took for names.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--picture",
    type=click.Path(path_type=Path),
    help="Draw whom the tree trusts where: an SVG, PDF or PNG file.",
)
@click.option("--force", is_flag=True, help="Replace the picture's file.")
@ensemble_option
@device_option
@llm_url_option
def command(
    model_file: Path,
    text: str | None,
    overruled: bool,
    as_json: bool,
    picture: Path | None,
    force: bool,
    ensemble: str | None,
    device: str,
    llm_url: str | None,
) -> None:
    """For each name in TEXT: what each learner said, the predictors, and the path through the tree.

    A TEXT of - is read from standard input. Without TEXT, it shows whom the model trusts where.
    """
    text = None if text is None else _read(text)
    model = load(model_file, device, llm_url=llm_url)
    model = model.using(ensemble) if ensemble else model
    tree_model = model if ensemble else with_tree(model)
    if picture:
        _draw(tree_model, picture, force)
    if text is None:
        _print_tree(model, tree_model, as_json)
    else:
        _print_names(model, text, overruled, as_json)


def _read(text: str) -> str:
    try:
        typed = sys.stdin.buffer.read(4 * MAX_TEXT + 4) if text == "-" else text.encode()
        return typed.decode()
    except UnicodeError:
        raise DemError(f"The text is not UTF-8, or is past the limit of {MAX_TEXT:,} characters.") from None


def _draw(model: Model, path: Path, force: bool) -> None:
    from dem.experiments.report.tree_picture import draw_tree  # Matplotlib is slow to import

    check_picture_file(path, "--picture", force)
    branches = model.ensemble.combiner.branches()
    if not branches:
        raise DemError(
            "Only the ensemble dem has this picture, and only if it was trained after version 0.4.0."
        )
    write_picture(partial(draw_tree, branches), path)


def _print_tree(tagging: Model, shown: Model, as_json: bool) -> None:
    name, combiner, screen = next(iter(shown.ensembles)), shown.ensemble.combiner, console()
    if not combiner.describe():
        raise DemError(f"The ensemble {name} is not one tree. Give a TEXT to see what its members say.")
    if as_json:
        tree = {
            "ensemble": name,
            "tree": combiner.describe(),
            "branches": [*map(asdict, combiner.branches())],
        }
        click.echo(json.dumps(tree, indent=2, ensure_ascii=False))
        return
    if name != (first := next(iter(tagging.ensembles))):
        screen.print(f"The model tags with {first}, which is not one tree. This is its ensemble {name}.\n")
    screen.print(combiner.describe(), soft_wrap=True)
    screen.print()
    for term, meaning in tree_terms(combiner.describe(), shown.members).items():
        screen.print(f"{term}: {meaning}")


def _print_names(model: Model, text: str, overruled: bool, as_json: bool) -> None:
    explanations = explanations_of(model, text)
    shown = [explanation for explanation in explanations if explanation.accepted or overruled]
    name, screen = next(iter(model.ensembles)), console()
    if as_json:
        entities = [
            {
                **{key: value for key, value in a.entity._asdict().items() if key not in _OF_BOOKS},
                "tokens": list(map(vars, a.tokens)),
                "candidate": a.candidate and vars(a.candidate),
            }
            for a in shown
        ]
        click.echo(json.dumps({"ensemble": name, "entities": entities}, indent=2, ensure_ascii=False))
        return
    if not has_tree(model):
        advice = " --ensemble dem shows that of dem." if "dem" in model.ensembles else ""
        screen.print(f"The ensemble {name} is not one tree, so there is no path to show.{advice}\n")
    for explanation in shown:
        _print(explanation)
    if not any(explanation.accepted for explanation in explanations):
        screen.print(f"The ensemble {name} found no names.")
    explained = {(one.entity.start, one.entity.end) for one in shown}
    if left_out := [
        one.entity.text for one in explanations if (one.entity.start, one.entity.end) not in explained
    ]:
        screen.print(f"Only some learners took these for names (--overruled explains): {', '.join(left_out)}")


def _print(explanation: Explanation) -> None:
    entity, screen = explanation.entity, console()
    verdict = f"{entity.label}, confidence {entity.confidence:.2f}" if explanation.accepted else "not a name"
    screen.print(f"{entity.text}\n{verdict}, characters {entity.start}-{entity.end}")
    if explanation.candidate:
        _print_case(explanation.candidate)
        if explanation.candidate.leaf == "name" and not explanation.accepted:
            screen.print("A likelier candidate overlaps it, or its other mentions speak against it.")
        elif explanation.candidate.leaf == "no" and explanation.accepted:
            screen.print("Its other mentions then made it a name.")
    for token in () if explanation.candidate else explanation.tokens:
        screen.print(f"\nToken {token.token}: {token.label}")
        _print_case(token)
        if token.leaf not in (None, token.label):
            screen.print(f"The tokens around it, or its other mentions, then made it {token.label}.")
    screen.print()


def _print_case(token: Case) -> None:
    predictors = list(dict.fromkeys(name for said in token.members.values() for name in said["predictors"]))
    rows = [
        [name, said["label"], *map(_figure, [said["confidence"], *map(said["predictors"].get, predictors)])]
        for name, said in token.members.items()
    ]
    print_table(["learner", "says", "confidence", *predictors], [rows], text_columns=2)
    screen = console()
    if abstaining := [name for name, said in token.members.items() if said["label"] == ABSTAINS]:
        screen.print(f"This type is unknown to {', '.join(abstaining)}, whose figures follow the others'.")
    if token.other_predictors:
        screen.print(", ".join(f"{name} {_figure(value)}" for name, value in token.other_predictors.items()))
    if token.similar_text:
        screen.print(token.similar_text)
    if token.path is not None:
        screen.print(f"Path: {' → '.join(token.path) or 'the tree is one leaf'}: {token.leaf}")
    if token.trust:
        screen.print(f"Leaf: {token.trust}")


def _figure(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, float) else value or ""
