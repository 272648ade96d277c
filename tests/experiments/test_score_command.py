import json

import pytest

from tests.support.books import write

SUBMISSIONS = {
    "uh_ritual": 41.86,
    "spinningbytes.txt": 40.78,
    "sjtu_adapt.txt": 40.42,
    "arcada": 39.98,
    "flytxt": 38.35,
    "mic-cis.txt": 37.06,
    "drexel_cci": 26.30,
}


@pytest.fixture
def score(command, tmp_path):
    def run(gold, predicted, *options):
        for name, tags in (("gold", gold), ("pred", predicted)):
            write(tmp_path / name, "".join(f"w{i} {tag}\n" for i, tag in enumerate(tags.split())))
        return json.loads(command("score", "gold", "pred", "--json", *options).stdout)

    return run


def counts(figures):
    return figures["correct"], figures["predicted"], figures["gold"]


def test_an_opening_i_counts_for_conlleval_but_not_strictly(score, command):
    scores = score("B-PER I-PER", "I-PER I-PER")
    assert (scores["span"]["f1"], scores["strict"]["f1"], scores["repaired"]["predicted"]) == (1, 0, 1)
    assert "repaired by conlleval's rules: 1 predicted" in command("score", "gold", "pred").stdout
    assert score("B-PER I-PER", "I-PER I-PER", "--mode", "strict")["span"]["f1"] == 0
    assert score("B-PER I-PER", "I-PER I-PER", "--scheme", "io")["strict"]["f1"] == 1


def test_a_boundary_between_e_and_b_counts(score):
    assert counts(score("B-PER E-PER B-PER E-PER", "B-PER I-PER I-PER E-PER")["span"]) == (0, 1, 2)


@pytest.mark.parametrize(
    ("gold", "predicted", "strict"),
    [
        ("B-X I-X B-X", "B-X L-X U-X", (2, 2, 2)),
        ("I-X I-X B-X O I-X", "I-X I-X B-X O I-X", (3, 3, 3)),
        ("S-X B-X E-X", "S-X B-X I-X", (1, 1, 2)),
        ("X X O", "B-X B-X O", (1, 1, 1)),
    ],
)
def test_strict_scores_follow_each_file_s_scheme(score, gold, predicted, strict):
    assert counts(score(gold, predicted)["strict"]) == strict


def test_overlap_earns_half_once_and_confusions_are_counted(score):
    scores = score("B-A I-A I-A O B-B O B-A", "B-A O B-A O B-B O B-B")
    assert counts(scores["partial"]) == (1.5, 4, 3) and counts(scores["span"]["types"]["B"]) == (1, 2, 1)
    assert scores["confusion"]["A"] == {"O": 1, "A": 2, "B": 1}


def test_types_are_matched_in_any_case_or_by_map_but_never_silently_apart(score, command):
    assert score("B-person O", "b-person o")["strict"]["f1"] == 1
    assert score("B-PERS O", "B-PER O", "--map", "PER=PERS")["strict"]["f1"] == 1
    assert "--map PER=PERS" in command("score", "gold", "pred", fails=True).output


def test_different_tokens_stop_it(command, tmp_path):
    write(tmp_path / "gold", "قال O\n، O\nزيد B-PER\n")
    write(tmp_path / "short", "قال O\n\nزيد B-PER\n")
    write(tmp_path / "other", "قال O\n, O\nزيد B-PER\n")
    said = command("score", "gold", "short", "--by-position", fails=True).output
    assert "gold, line 2: '،'" in said and "short, line 3: 'زيد'" in said
    assert "--by-position" in command("score", "gold", "other", fails=True).output
    assert "1 tokens differ" in command("score", "gold", "other", "--by-position").stdout


def test_one_file(command, tmp_path):
    write(tmp_path / "both", "a NN B-NP B-X B-X\nb NN B-NP B-Y O\n")
    assert counts(json.loads(command("score", "both", "--json").stdout)["span"]) == (1, 1, 2)
    write(tmp_path / "run.tsv", "token\tgold\tcrf\tdem\na\tB-X\tO\tB-X\n")
    assert "--column: crf, dem" in command("score", "run.tsv", fails=True).output
    assert counts(json.loads(command("score", "run.tsv", "--column", "crf", "--json").stdout)["span"]) == (
        0,
        0,
        1,
    )
    for text in ("a B-X\n", "a NN B-X\n"):
        assert "last two columns" in command("score", write(tmp_path / "one", text), fails=True).output


@pytest.mark.parametrize("name", SUBMISSIONS)
def test_the_wnut_submissions(command, data, name):
    result = command(
        "score", "wnut17:test", data / "wnut17" / "submissions" / name, "--by-position", "--json"
    )
    assert round(100 * json.loads(result.stdout)["span"]["f1"], 2) == SUBMISSIONS[name]
