"""The reading view and the page for correcting, in a browser."""

from pathlib import Path

import openpyxl
import pytest

import dem
from dem.books.pages.rendering import FOLDER
from dem.corpora.arabic.headings import SAME_WORDS
from tests.support.books import BOOK, content, lookup_model, write

HOSTILE = "زيد </script><script>document.title='x'</script> &amp;"
WIDTHS = pytest.mark.parametrize("size", [(1280, 720), (360, 640)], ids=["desktop", "phone"])
IS_IN_VIEW = """mark => {
    const box = mark.getClientRects()[0];
    const isTop = (y) => document.elementFromPoint(box.right - 3, y) === mark;
    return isTop(box.top + box.height / 2) && isTop(box.top - 8);
}"""  # the name, and the label of its page above it


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    return lookup_model(tmp_path_factory.mktemp("lists"))


@pytest.fixture
def opened(browser):
    errors, contexts = [], []

    def open_page(name, size=(1280, 720), **options):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("request", lambda request: request.url.startswith("http") and errors.append(request.url))
        page.goto(Path(name).resolve().as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def long_book():
    pages = (
        f"# {'قال رجل كلاما ' * 60} زيد{' بمكة' * (n in (40, 70))} PageV02P{n:03}\n" for n in range(2, 80)
    )
    return BOOK.replace("#META#H", "#META# 020.BookTITLE\t:: الفتوح\n#META#H") + "".join(pages)


def test_the_reading_view_keeps_text_as_text_and_reads_without_scripts(command, model_file, opened):
    books = write(Path("private/book"), BOOK), write(Path("private/<b>.txt"), HOSTILE)
    command("tag", model_file, *books, "--out", "view.html")
    assert "private" not in Path("view.html").read_text(encoding="utf-8")
    for scripts in (True, False):
        page = opened("view.html", java_script_enabled=scripts)
        assert page.title() == "book" and page.locator("p.lines").inner_text() == HOSTILE
        assert page.locator("html").get_attribute("dir") == "rtl"
        marked = [text.split() for text in page.locator("main mark").all_text_contents()]
        assert marked[:-1] == [entity.text.split() for entity in dem.load(model_file).tag(BOOK)]
        page.locator(".entry", has_text="بنو تميم").get_by_text("2/1").click()
        assert page.locator(":target").inner_text() == "بني تميم"


@WIDTHS
def test_from_the_index_to_a_mention_and_its_page(command, model_file, opened, size):
    places = write(Path("places.csv"), "name,lat,lon\nمكة,21.4,39.8\nبغداد,33.3,44.4\n")
    command("tag", model_file, write(Path("book"), long_book()), "--places", places, "--out", "view.html")
    page = opened("view.html", size, has_touch=True)
    assert page.title() == "الفتوح"
    page.keyboard.press("/")
    page.get_by_label("Order").select_option("count")
    assert page.locator(".entry b").all_text_contents()[:2] == ["زيد", "مكة"]
    page.get_by_label("Search the index").fill("مَكه")
    assert page.locator(".entry b").all_text_contents() == ["مكة"]
    page.locator(".entry").get_by_text("2/70").press("Enter")

    current = page.locator("mark.current")
    assert current.evaluate(IS_IN_VIEW) and current.get_attribute("data-page") == "2/70"
    facts = page.locator("#card-facts")
    assert (
        facts.inner_text().startswith("Place, ") and "sure · volume 2, page 70 · 5 of 5" in facts.inner_text()
    )
    page.keyboard.press("p")
    assert current.evaluate(IS_IN_VIEW) and "page 40 · 4 of 5" in facts.inner_text()

    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    before = current.bounding_box()["y"]
    page.locator("nav label", has_text="Places").click()
    assert current.bounding_box()["y"] == before
    assert current.evaluate("mark => getComputedStyle(mark).borderBottomStyle") == "none"
    current.locator("xpath=preceding-sibling::mark[1]").tap()
    page.get_by_role("button", name="Next").tap()
    assert (current.inner_text(), current.get_attribute("data-page")) == ("زيد", "2/41")

    page.get_by_role("link", name="Map").click()
    page.locator("#map svg a", has_text="بغداد").press("Enter")
    assert current.inner_text() == "ببغداد" and current.evaluate(IS_IN_VIEW)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


FOUND_BY = {
    "القدس": ["للقدس", "وبالقدس", "قدس", "al-Quds", "Quds"],
    "بغداد": ["وبغداد", "فببغداد", "بَغْدَاد", "بغد", "Baghdad", "Baġdād", "Baghd"],
    "علاء الدين": ["علا الدين", "علاءالدين", "ʿAlāʾ al-Dīn", "Ala al-Din", "Ala ad-Din"],
    "عكا": ["بعكا", "Akka", "ʿAkkā"],
    "مكة": ["Makka", "Makkah", "Mecca"],
    "صلاح الدين يوسف": ["Salah al-Din", "Ṣalāḥ ad-Dīn", "Salahuddin Yusuf", "لصلاح الدين"],
    "أحمد بن محمد بن حنبل": ["Ibn Hanbal", "Ahmad b. Hanbal", "ابن حنبل", "احمد حنبل"],
    "أبو إسحاق الشيرازي": ["أبي اسحق", "لأبي إسحاق", "Abu Ishaq", "Abū Isḥāq aš-Šīrāzī", "Shirazi"],
    "عبد الله بن عمرو": ["عبدالله", "Abdullah", "ʿAbd Allāh b. ʿAmr"],
    "عبد الرحمن": ["عبد الرحمان", "Abd al-Rahman", "Abdul Rahman", "Abdurrahman"],
    "سعيد بن جعفر": ["Saʿīd", "Said ibn Jafar", "Ja'far"],
    "معاوية": ["Muʿāwiya", "Muawiyah"],
    "الحسين بن علي": ["al-Husayn", "Hussein", "Ali"],
    "يحيى بن عيسى": ["Yahya", "ʿĪsā"],
    "صنعاء": ["Sanaa", "Ṣanʿāʾ"],
    "Saint-Étienne": ["etienne", "saint eti"],
    "القاهرة": ["Cairo", "al-Qahira"],
    "عروة بن الزبير": ["Urwa"],
    None: ["Damascus", "دمشق", "(((ظ", "constructor"],
}


def test_search_finds_each_name_and_no_other_by_any_spelling_or_transliteration(browser):
    page = browser.new_page()
    page.add_script_tag(path=FOLDER / "search.js")
    expected = {query: [name] if name else [] for name, queries in FOUND_BY.items() for query in queries}
    found = page.evaluate(
        """([names, queries, sameWords]) => {
            const ranks = nameSearch(names.map((name) => [name]), sameWords);
            return queries.map((query) => names.filter((_, number) => ranks(query)[number] >= 0));
        }""",
        [list(filter(None, FOUND_BY)), list(expected), SAME_WORDS],
    )
    ranks = page.evaluate("nameSearch([['ابن بغداد'], ['البغداديون'], ['بغدادي'], ['بغداد']], {})('بغداد')")
    page.close()
    assert ranks[3] < ranks[0] < ranks[2] < ranks[1]
    assert dict(zip(expected, found, strict=True)) == expected


TOWNS = {"مكة": (21.4, 39.8), "بغداد": (33.3, 44.4), "الكرخ": (33.31, 44.38), "الكوفة": (32.0, 44.4)}


@pytest.fixture(scope="module")
def mapped(model_file, tmp_path_factory):
    """A reading view with three towns close together, and one place that has no point."""
    folder = tmp_path_factory.mktemp("map")
    rows = "".join(f"{name},{latitude},{longitude}\n" for name, (latitude, longitude) in TOWNS.items())
    places = write(folder / "places.csv", "name,lat,lon\n" + rows)
    always = "".join(f"{name},LOC,always\n" for name in [*TOWNS, "وبار"])
    names = write(folder / "names.csv", "name,label,rule\n" + always)
    book = write(
        folder / "b.txt", "قال زيد في بغداد ثم في بغداد.\n\n" * 30 + " ثم إلى ".join([*TOWNS, "وبار"])
    )
    dem.tag_book(model_file, book, places=places, names=names, out=folder / "view.html")
    return folder / "view.html"


def test_the_map_opens_the_town_that_was_aimed_at_and_moves_by_every_means(mapped, opened):
    page = opened(mapped, has_touch=True)
    page.keyboard.press("m")
    page.locator(".labels bdi", has_text="بغداد").wait_for()
    assert "1 place is not on the map" in page.locator("figcaption").inner_text()
    assert "geo:" not in page.locator("body").inner_text()

    def dot(name):
        return centre(page.locator("#map svg a", has_text=name).locator("path"))

    def view():
        return [float(number) for number in page.locator("#map svg").get_attribute("viewBox").split()]

    whole = view()
    for name in TOWNS:
        page.mouse.click(*dot(name))
        if name in ("بغداد", "الكرخ"):  # under one pixel
            page.locator(".choices button", has_text=name).click()
        assert page.locator("#card-name").inner_text() == name

    page.keyboard.press("Escape")
    page.keyboard.press("m")
    page.keyboard.press("+")
    assert dot("بغداد") == pytest.approx(centre(page.locator("#map svg")), abs=2)
    page.keyboard.press("0")
    assert view() == pytest.approx(whole)

    x, y = dot("الكوفة")
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"document.querySelector('#map svg').viewBox.baseVal.width < {whole[2] - 1}")
    assert dot("الكوفة") == pytest.approx((x, y), abs=2)

    page.get_by_role("button", name="Show all").click()
    fingers = page.context.new_cdp_session(page)
    for kind, gap in [("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0)]:
        points = [{"x": x + side * gap, "y": y, "id": side + 1} for side in (-1, 1) if gap]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert view()[2] == pytest.approx(whole[2] / 3, rel=0.02)


def test_on_a_phone_the_legend_shows_and_the_card_covers_no_name_and_keys_reach_the_top_bar(mapped, opened):
    page = opened(mapped, (360, 640), has_touch=True)
    key = page.locator("nav .key").bounding_box()
    assert key["width"] > 50 and key["x"] + key["width"] <= 360
    lowest = [mark for mark in page.locator("main mark").all()[:45] if centre(mark)[1] < 635][-1]
    page.touchscreen.tap(*centre(lowest))
    box = lowest.bounding_box()
    assert box["y"] + box["height"] < page.locator("#card").bounding_box()["y"]

    page.keyboard.press("ArrowLeft")
    assert page.locator(":focus").get_attribute("id") == f"m{int(lowest.get_attribute('id')[1:]) + 1}"
    page.keyboard.press("Shift+Tab")
    assert page.locator("nav :focus").count() == 1


@WIDTHS
def test_correct_reload_save_and_train(command, model_file, opened, size):
    text = (
        "# قال زيد الخيل في مكة إن حلب بعيدة. PageV01P009\n# "
        + HOSTILE.replace("script", "Script")
        + " قال" * 20
    )
    command("suggest", model_file, write(Path("b.mARkdown"), text), "--out", "pages.html")
    page = opened("pages.html", size)
    sentence = page.locator(".sentence", has=page.locator(".word", has_text="حلب"))
    assert "p. 1/9" in sentence.inner_text() and "</Script>" in sentence.locator(".context").last.inner_text()

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)
        return [(m.inner_text(), m.get_attribute("data-label")) for m in sentence.locator("mark").all()]

    sentence.locator(".word").first.click()
    assert press("ArrowLeft d") == [("زيد الخيل", "PERS"), ("مكة", "LOC")]
    assert press("ArrowLeft ArrowLeft 0") == [("زيد الخيل", "PERS")]
    assert press("z ArrowLeft Shift+ArrowLeft 2")[1:] == [("مكة", "LOC"), ("إن حلب", "ORG")]
    page.get_by_role("button", name="Begin the name a word later").click()
    page.get_by_role("button", name="Place").click()
    corrected = press("Enter")
    assert corrected == [("زيد الخيل", "PERS"), ("مكة", "LOC"), ("حلب", "LOC")]

    page.reload()
    assert press("") == corrected and sentence.get_by_label("Checked").is_checked()
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(saved := download.value.suggested_filename)
    tokens = ["قال", "زيد", "الخيل", "في", "مكة", "إن", "حلب", "بعيدة", "."]
    assert content(dem.load_corpus(saved)) == [(tokens, [(1, 3, "PERS"), (4, 5, "LOC"), (6, 7, "LOC")])]
    command(
        "train",
        "--train",
        "sample",
        "--adapt",
        saved,
        "--learners",
        "gazetteer",
        "--ensembles",
        "vote",
        "--out",
        "m.dem",
    )
    assert saved == "pages.checked.jsonl" and dem.load("m.dem").tag("قال زيد الخيل")[0].text == "زيد الخيل"


def test_dragging_selects_words(model_file, opened, tmp_path):
    dem.suggest(model_file, "نزل عين التمر يوما", out=tmp_path / "p.html")
    page = opened(tmp_path / "p.html", has_touch=True)
    page.locator(".word", has_text="عين").drag_to(page.locator(".word", has_text="التمر"))
    page.keyboard.press("1")
    assert page.locator(".sentence mark").all_inner_texts() == ["عين التمر"]

    finger = page.context.new_cdp_session(page)
    for kind, word in zip(
        ("touchStart", "touchMove", "touchMove"), page.locator(".word").all(), strict=False
    ):
        box = word.bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.locator(".selected").all_inner_texts() == ["نزل", "عين", "التمر"]


@pytest.fixture
def correcting(model_file, opened, tmp_path):
    """Opens a page of twelve sentences."""
    sentences = (
        f"قال أحمد بن حنبل في مكة إن الناس خرجوا في سنة {year} إلى الحج." for year in range(200, 212)
    )
    dem.suggest(model_file, "\n\n".join(sentences), out=tmp_path / "p.html")
    return lambda size=(1280, 720): opened(tmp_path / "p.html", size, has_touch=True)


def names_in(sentence):
    return [(mark.inner_text(), mark.get_attribute("data-label")) for mark in sentence.locator("mark").all()]


def numbers_of(page, kind):
    return page.evaluate(f"cards.flatMap((card, number) => card.matches('.{kind}') ? [number] : [])")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, x, y, up):
    finger = page.context.new_cdp_session(page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for step in range(1, 11):
        point = {"x": x + step, "y": y - up * step / 10}
        finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    page.wait_for_timeout(200)  # a finger that rests doesn't fling the page
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("scrollY > 0")


SUGGESTED = [("أحمد بن حنبل", "PERS"), ("مكة", "LOC")]


@WIDTHS
@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_key_labels_what_was_last_pointed_at(correcting, size, pointer):
    page = correcting(size)
    point = page.mouse.click if pointer == "mouse" else page.touchscreen.tap
    first, second = page.locator(".sentence").all()[:2]
    second.evaluate("card => card.scrollIntoView({block: 'center'})")
    tag = second.locator("mark").first.evaluate("mark => [...mark.getClientRects()].at(-1).toJSON()")
    point(tag["left"] + 12, tag["top"] + tag["height"] / 2)
    assert page.locator(".selected").all_inner_texts() == ["أحمد", "بن", "حنبل"]
    page.keyboard.press("2")
    changed = [("أحمد بن حنبل", "ORG"), ("مكة", "LOC")]
    assert (names_in(first), names_in(second)) == (SUGGESTED, changed)

    point(*centre(second.locator("div > span")))  # its number, which is no word
    page.keyboard.press("1")
    assert not page.locator(".selected").count() and names_in(second) == changed
    point(*centre(page.get_by_role("button", name="End the name a word later")))
    page.keyboard.press("Enter")
    assert numbers_of(page, "checked") == [1]


def test_scrolling_chooses_nothing_and_nothing_is_changed_unseen(correcting):
    page = correcting((360, 640))
    first, second = page.locator(".sentence").all()[:2]
    first.locator(".word", has_text="الناس").tap()
    swipe(page, *centre(second.locator(".word").first), up=60)
    assert numbers_of(page, "active") == [0] and page.locator(".selected").all_inner_texts() == ["الناس"]

    for name, names, ticked in [("Group", [*SUGGESTED, ("الناس", "ORG")], []), ("Tick, next", None, [0])]:
        before = names_in(first)
        page.evaluate("scrollTo(0, 1500)")
        page.get_by_role("button", name=name).tap()
        assert (names_in(first), numbers_of(page, "checked")) == (before, [])
        page.get_by_role("button", name=name).tap()
        assert (names_in(first), numbers_of(page, "checked")) == (names or before, ticked)


def test_keys_act_on_the_sentence_that_has_the_focus(correcting):
    page = correcting()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    for _ in range(3):
        page.keyboard.down("Enter")  # held down
    page.keyboard.up("Enter")
    assert (numbers_of(page, "checked"), numbers_of(page, "active")) == ([1], [2])
    page.dispatch_event("body", "keydown", {"code": "Numpad2", "key": "ArrowDown"})
    assert numbers_of(page, "active") == [3] and names_in(page.locator(".sentence").nth(2)) == SUGGESTED


@WIDTHS
def test_saving_says_how_many_edited_sentences_are_unticked(correcting, size):
    page = correcting(size)
    for key in ["1", "ArrowDown", "1", "ArrowDown", "1", "z", "Control+s"]:
        page.keyboard.press(key)
    report = page.locator("#saved span")
    assert report.inner_text().startswith("Nothing was saved") and "2 edited sentences" in report.inner_text()
    page.get_by_role("button", name="Show").tap()
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").tap()
    assert report.inner_text() == "Saved 1 ticked sentence. 1 edited sentence is unticked, and not saved."
    assert len(download.value.path().read_bytes().splitlines()) == 1


def test_work_that_0_4_0_kept_in_the_browser_opens(command, model_file, opened):
    book = write(Path("b.txt"), "قال زيد الخيل في مكة إن حلب بعيدة.")
    command("suggest", model_file, book, "--out", "p.html")
    page = opened("p.html")
    names = '[{"doubtful":false,"end":3,"label":"PERS","start":1},{"start":6,"end":7,"label":"LOC"}]'
    stored = ["dem:b7fa1cba0e799f709a7c", f'{{"names":{names},"checked":true}}']
    page.evaluate("([key, state]) => localStorage.setItem(key, state)", stored)
    page.reload()
    assert names_in(page) == [("زيد الخيل", "PERS"), ("حلب", "LOC")] and numbers_of(page, "checked") == [0]


@pytest.mark.parametrize("name", ["أحمد بن حنبل", "أبو سهل بن نوح"])  # found, and not found
@pytest.mark.parametrize("before", [98, 99])
def test_no_suggested_sentence_begins_inside_a_name(model_file, name, before):
    chosen = dem.suggest(model_file, "قال " * before + name + " ثم" * 30)
    assert len(chosen) == 2 and any(name in passage.text for passage in chosen)


@pytest.mark.parametrize("out", ["p.xlsx", "p.jsonl", "p.conll"])
def test_a_long_sentence_stays_whole(command, model_file, out):
    command("suggest", model_file, write(Path("b.txt"), "قال زيد، " * 25 + "\n\nقال"), "--out", out)
    assert sorted(map(len, dem.load_corpus(out))) == [1, 75]


def test_the_workbook_has_pages_and_a_list_of_tags_and_runs_right_to_left(command, model_file):
    command("suggest", model_file, write(Path("book"), BOOK), "--out", "p.xlsx")
    sheet = openpyxl.load_workbook("p.xlsx").active
    [choices] = sheet.data_validations.dataValidation
    assert sheet.sheet_view.rightToLeft and "C2" in choices and "B-LOC,I-LOC" in choices.formula1
    assert ("تميم", "I-ORG", "p. 2/1") in [row[1:] for row in sheet.values]
    assert dem.load_corpus("p.xlsx").entity_counts.total() == len(dem.load(model_file).tag(BOOK))
