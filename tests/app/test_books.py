"""The Books half, in a browser. The tests share one folder, and each goes on from the one before."""

import csv
import html
import io
import resource
import sys
import zipfile
from pathlib import Path

import pytest

import dem
from dem.app import jobs
from dem.app.books import log, snapshot
from tests.support.processes import wait_for
from tests.support.saving import word_document

SAMPLE = Path(snapshot.__file__).with_name("sample.mARkdown")
PLACES = "name,lat,lon\nمكة,21.4,39.8\nبغداد,33.3,44.4\nحلب,36.2,37.1\nقرطبة,37.9,-4.8\n"
CHRONICLE = [
    "وفي سنة ثلاث وثمانين وخمسمائة خرج صلاح الدين من حلب إلى بغداد، ونزل على الزيتونة الكبرى يومين.",
    "ثم رجع إلى حلب، ومر بالزيتونة الكبرى. وكتب <b>x</b> إلى مكة.",
]
ZUHRIS = "SELECT key FROM entries WHERE name LIKE '%الزهري'"
WORD_FILE = word_document(
    "".join(f"<w:p><w:r><w:t>{html.escape(one)}</w:t></w:r></w:p>" for one in CHRONICLE)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("books")


@pytest.fixture(scope="module")
def app(start_app, folder):
    started = start_app(folder)
    assert started.upload("books/gazetteer", "places.csv", PLACES.encode()) == {}
    return started


def settle(app):
    """Until the pipeline has taken in every correction."""
    wait_for(lambda: app.post("books/refresh")["state"] != "updating")
    assert app.post("books/refresh")["state"] == "current", app.post("books/refresh")


def finish(app):
    job = jobs.listed(app.folder, "books")[0]
    wait_for(lambda: jobs.get(app.folder, job.id).state != "running")
    return jobs.get(app.folder, job.id)


def rows(app, query, *values):
    with snapshot.latest(app.folder) as shown:
        return [tuple(row.values()) for row in shown.all(query, *values)]


def mentions(app):
    columns = "book, start, end, mentions.label, name, latitude, died"
    return rows(app, f"SELECT {columns} FROM mentions JOIN entries ON entry = key ORDER BY book, start")


def marks(page):
    return page.evaluate(
        "[...document.querySelectorAll('#text mark')].map(m => [m.textContent, m.title.split(',')[0]])"
    )


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
    page.evaluate("lastAction")


def open_entry(page, app, text):
    [(book, start)] = rows(
        app, "SELECT book, start FROM mentions WHERE text = ? ORDER BY book, start LIMIT 1", text
    )
    page.goto(f"{app.address}books/{book}/name/{start}")


def submit(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def test_from_a_word_file_to_a_corrected_index_and_map(app, page):
    def drop(**files):
        listed = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
        page.set_input_files("input[name=files]", listed)

    drop(**{"old.txt": "قال زيد".encode("cp1256")})
    assert "cp1256 (under “Encoding of plain text”)" in page.get_by_role("alert").inner_text()
    bad = {"scan.pdf": b"%PDF-", "empty.txt": b" "}
    drop(**bad, **{"تاريخ حلب.docx": WORD_FILE, "sample.mARkdown": SAMPLE.read_bytes()})
    refused, shelf = page.locator(".refused").inner_text(), page.locator(".shelf").inner_text()
    assert "scan.pdf\u2069 is a PDF" in refused and "empty.txt\u2069 holds no text" in refused
    assert "docx" not in shelf and "no page numbers, so its names are cited by paragraph" in shelf
    page.get_by_role("link", name="Read").first.click()
    assert "<b>x</b>" in page.locator("#text").inner_text()

    page.locator(".word", has_text="يومين").click()
    press(page, "ArrowRight Shift+ArrowRight l 2")
    assert marks(page).count(["الزيتونة الكبرى", "Group"]) == 1 and ["بالزيتونة الكبرى", "Group"] in marks(
        page
    )
    page.locator("mark", has_text="صلاح").locator(".word").first.click()
    press(page, "a d f")
    assert marks(page)[0] == ["خرج صلاح الدين", "Person"]
    page.locator("mark", has_text="حلب").first.click()
    press(page, "0")
    page.locator("mark", has_text="مكة").click()
    press(page, "l 0")
    assert not rows(app, "SELECT * FROM mentions WHERE heading = 'مكة'")
    shown = marks(page)
    settle(app)
    page.reload()
    assert marks(page) == shown

    press(page, "z Shift+Z")  # after the name has left the index
    assert marks(page) == shown
    press(page, "?")
    press(page, "z Escape z")
    assert len(marks(page)) == len(shown) + 1
    assert marks(page)[-1] == ["مكة", "Place"]
    page.get_by_role("link", name="Index").click()
    page.get_by_label("Search the index").fill("Halab")
    assert page.get_by_label("Order").input_value() == "match"
    assert "تاريخ حلب\u200e (1): paragraph 2" in page.locator(".entry:only-child").inner_text()
    page.locator(".entry:only-child b", has_text="حلب").click()
    page.get_by_label("Latitude").fill("٣٥٫٥")
    submit(page, "Move it here")
    page.get_by_role("link", name="Map", exact=True).click()
    page.get_by_label("Book", exact=True).select_option("تاريخ حلب")
    assert page.locator(".map output").inner_text() == "All years: 3 places"
    page.get_by_label("To the year").fill("500")
    assert "0 places are not on the map" in page.locator("figcaption").inner_text()
    page.get_by_label("To the year").fill("583")
    assert page.locator(".map output").inner_text() == "AH 583–583: 3 places"
    page.locator("svg a", has_text="حلب ×1").press("Enter")
    assert page.get_by_label("Latitude").input_value() == "35.5"


def test_people_and_biographies_are_corrected_at_once_and_the_pipeline_agrees(app, page):
    open_entry(page, app, "وابن شهاب الزهري")
    page.get_by_label("Tick this mention").last.check()
    submit(page, "A new person")
    assert "1 mention" in page.locator(".lead").inner_text()

    open_entry(page, app, "نافع")
    page.get_by_label("Died").fill("soon")
    page.get_by_role("button", name="Save").click()
    assert "not a year" in page.get_by_role("alert").inner_text()
    page.get_by_label("Died").fill("117")
    submit(page, "Save")
    page.get_by_role("link", name="Merge with another").click()
    page.get_by_label("Search the index").fill("ابن جريج")
    with page.expect_navigation():
        page.locator(".entry:only-child b").click()
    with page.expect_navigation():
        page.keyboard.press("y")
    assert "d. 117 AH · 2 mentions" in page.locator(".lead").inner_text()
    with app.folder.reading() as db:
        change_of_year = log.history(db, 1, 1)[0]["id"]
    assert "Undo that first" in app.post("books/undo", {"line": change_of_year})["error"]

    open_entry(page, app, "مالك بن أنس")
    page.get_by_label("Died").fill("180")
    submit(page, "Save")
    year_of_malik = "SELECT died FROM biographies ORDER BY book, start LIMIT 1"
    assert rows(app, year_of_malik) == [(180,)]

    assert "seen" in app.post("books/index/entries", {"key": [key for (key,) in rows(app, ZUHRIS)]})["html"]

    page.goto(f"{app.address}books/biographies?words=Qurtuba&sort=-born")
    page.locator("tbody a").first.click()
    assert "بقي" in page.locator("h1").inner_text()
    page.get_by_label("Born").fill("about 200")
    submit(page, "Save")
    shown = mentions(app)
    settle(app)
    assert [one[:4] + one[5:] for one in mentions(app)] == [one[:4] + one[5:] for one in shown]
    assert rows(app, year_of_malik) == [(180,)]
    assert rows(app, "SELECT count FROM entries WHERE name LIKE '%الزهري'") == [(1,), (1,)]
    page.reload()
    assert page.get_by_label("Born").input_value() == "200 about"


def test_corrections_go_to_names_and_come_back(app, page, tmp_path):
    page.goto(f"{app.address}books/download")
    page.get_by_role("group", name="The index").get_by_role("button", name="CSV").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save index.csv").click()
    download.value.save_as(tmp_path / "index.csv")
    with zipfile.ZipFile(
        io.BytesIO(page.request.get(f"{app.address}books/corrections.zip").body())
    ) as packed:
        packed.extractall(tmp_path / "tables")
    (tmp_path / "تاريخ حلب.docx").write_bytes(WORD_FILE)
    (tmp_path / "places.csv").write_text(PLACES, encoding="utf-8")
    model = dem.load("arabic")
    for names in (tmp_path / "index.csv", sorted((tmp_path / "tables").iterdir())):
        book = dem.tag_book(
            model, tmp_path / "تاريخ حلب.docx", SAMPLE, names=names, places=tmp_path / "places.csv"
        )
        entries = [book.entry_of[one.id] for one in book.mentions]
        assert [(one.label, one.name, one.latitude, one.died) for one in entries] == [
            one[3:] for one in mentions(app)
        ]

    before = mentions(app)
    with (tmp_path / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    edited = io.StringIO()
    writer = csv.DictWriter(edited, table[0])
    writer.writeheader()
    writer.writerows(row | {"name": "مدينة السلام"} if row["name"] == "بغداد" else row for row in table)
    app.upload("books/import", "edited.csv", edited.getvalue().encode())
    assert finish(app).state == "done"
    assert mentions(app) == [(*one[:4], one[4].replace("بغداد", "مدينة السلام"), *one[5:]) for one in before]


def test_nothing_is_lost_to_a_kill_a_full_disk_or_a_second_app(app, start_app, folder):
    def remove(on, mention):
        return on.post("books/2/1/name", {"start": mention[1], "end": mention[2]})

    before, other = mentions(app), start_app(folder)
    first, second, third = [one for one in before if one[0] == 2][1:4]
    lines = {"line": [remove(other, first)["line"], remove(app, second)["line"]]}
    if sys.platform == "linux":
        resource.prlimit(other.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        assert "not saved" in remove(other, third)["error"]
        assert other.request("books/2/1").status == 200
    other.kill()
    for path in snapshot.stored_snapshots(app.folder):
        path.write_bytes(b"damaged" * 100)
    settle(app)
    assert [one[:3] for one in mentions(app)] == [one[:3] for one in before if one not in (first, second)]
    assert all("Undid" in app.post("books/undo", lines)["summary"] for _ in range(2))
    assert [one[:4] for one in mentions(app)] == [one[:4] for one in before]


def test_doubtful_names_in_turn_then_teaching_and_tagging_again(app, page):
    rare_names = "ثم نزل برك وطمغاج على خنسار، ولقي جمشيدي وغوريان وربيعة، وسار منها إلى هزاره ومضر."
    page.set_input_files(
        "input[name=files]", {"name": "z.txt", "mimeType": "", "buffer": rare_names.encode()}
    )
    page.get_by_role("link", name="doubtful name").click()
    page.wait_for_selector(".doubtful .selected")
    [doubtful] = rows(app, "SELECT count(*) FROM mentions WHERE confidence < 0.7")[0]
    page.keyboard.press("y")
    wait_for(lambda: rows(app, "SELECT count(*) FROM mentions WHERE confidence < 0.7") == [(doubtful - 1,)])

    assert "at least 2" in app.post("books/teach", {"model": "arabic"})["error"]
    page.goto(f"{app.address}books/2/1")
    press(page, "Enter")
    assert not page.is_checked("#checked")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    assert "Part 1 is ticked" in page.locator("#ticked").inner_text()
    page.get_by_label("I have checked").click()
    page.wait_for_selector("#checked:checked")
    assert app.request("books/2/").getheader("Location").endswith("/2/2")
    page.goto(f"{app.address}books/teach")
    page.get_by_role("button", name="Teach").click()
    page.get_by_role("button", name="Tag the books again with it").wait_for()
    result, before = finish(app).result, mentions(app)
    checked = app.request("books/checked.conll").text
    assert result["learned"] + result["held_out"] == checked.count("\t") and result["before"]["f1"] > 0.8
    submit(page, "Tag the books again with it")
    assert finish(app).state == "done"
    assert [one for one in mentions(app) if one[0] == 2] == [one for one in before if one[0] == 2]
    assert rows(app, "SELECT text FROM mentions WHERE book = 1")[0] == ("خرج صلاح الدين",)
