import shutil

import pytest

import dem
from tests.support.books import lookup_model, write


def test_it_conforms_with_and_without_lists(tmp_path):
    dem.check_learner("gazetteer")
    lists = {"loc": str(write(tmp_path / "places", "\ufeff# places\r\nدمشق\tSyria\r\n\r\n"))}
    learner = dem.make_learner("gazetteer", {"lists": lists}).fit(dem.load_corpus("sample"))
    assert learner.predict([dem.Sentence(("places", "وبدمشق"))]).spans() == [((1, 2, "LOC"),)]


def test_the_longest_name_wins_in_any_spelling_and_the_files_are_not_needed_again(tmp_path):
    (tmp_path / "lists").mkdir()
    file = lookup_model(tmp_path / "lists")
    shutil.rmtree(tmp_path / "lists")
    found = dem.load(file).tag("عن احمدَ ابن حنبل ثم أحمد بن سعد ولأبي بكر للمدينه")
    assert [entity.text for entity in found] == ["احمدَ ابن حنبل", "أحمد", "ولأبي بكر", "للمدينه"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("PER.txt", "زيد", "Did you mean PERS"),
        ("LOC.txt", "\n", "no names"),
        ("LOC.csv", "مكة", "a folder of files"),
    ],
)
def test_bad_lists(tmp_path, name, text, message):
    write(tmp_path / name, text)
    with pytest.raises(dem.DemError, match=message):
        dem.train("sample", learners="gazetteer", settings={"gazetteer": {"lists": str(tmp_path)}})
