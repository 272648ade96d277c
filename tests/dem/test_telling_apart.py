"""What keeps two people apart, which merges are proposed, and how an entry is headed."""

from collections import Counter
from itertools import product

import pytest

from dem.books.people.agreement import agreement
from dem.books.people.doubts import is_doubtful
from dem.books.people.full_names import full_name, merged_parts
from dem.books.people.mentions import mentions_of
from dem.books.people.names import Rarity, name_of
from dem.corpora.arabic.name_parts import name_parts
from tests.dem.test_people import Round, book
from tests.support.indexes import books_of

MALIK = "مالك بن علي بن مالك بن عبد الملك بن قطن بن عصمة بن أنس بن عبد الله الفهري"


def may_be_one(first, second):
    others = ["عبد الملك بن مروان", "قطز الصالحي", "أيبك الصالحي"]
    rarity = Rarity(map(name_of, [first, second, *others]))
    pairs = ((first, second), (second, first))
    return any(agreement(name_of(one), name_of(other), rarity) for one, other in pairs)


@pytest.mark.parametrize(
    "names",
    [
        ("ظهير الدين أتابك", "عماد الدين أتابك"),
        ("نور الدين محمود بن أتابك", "شهاب الدين محمود بن تاج الملوك بن أتابك"),
        ("الملك الناصر صلاح الدين", "الملك العزيز صلاح الدين"),
        ("أبو محمد بن عتاب", "أبو القاسم بن عتاب"),
        ("عز الدين الحلي الصالحي", "عز الدين الأفرم الصالحي"),
        ("سفيان الثوري", "سفيان بن عيينة"),
        ("مالك بن أنس", MALIK),
        ("الوليد بن عبد الملك", "الوليد بن يزيد بن عبد الملك"),
        ("عبد الرحمن بن أبي عمر المقدسي", "عبد الرحمن بن علي بن عبد الرحمن بن أبي عمر المقدسي"),
        ("البخاري", "علي بن أحمد بن البخاري"),
        ("ابن البخاري", "محمد بن إسماعيل البخاري"),
        ("مسلم", "المسلم بن علان"),
    ],
)
def test_these_are_two_people(names):
    assert not may_be_one(*names)


@pytest.mark.parametrize(
    "names",
    [
        ("أحمد بن حنبل", "أحمد بن محمد بن حنبل"),
        ("أبو عامر بن شهيد", "أبو عامر أحمد بن عبد الملك بن أحمد بن عبد الملك بن عمر بن محمد بن شهيد"),
        ("ظهير الدين طغتكين", "سيف الدولة طغتكين"),
        ("الظاهر", "الملك الظاهر بيبرس"),
        ("البخاري", "محمد بن إسماعيل البخاري"),
    ],
)
def test_these_may_be_one(names):
    assert may_be_one(*names)


def test_a_gloss_on_a_servant_is_not_his_masters_name():
    found = Round(book(["وكان مع [Pالحاكم] خادم يعرف [Pبزيدان].", "وجاء [Pالمظفر] ويعرف [Pبقطز]."]))
    assert found.people("الحاكم") != found.people("بزيدان")
    assert found.people("المظفر") == found.people("بقطز")


def test_two_names_tagged_as_one_do_not_join_their_bearers():
    found = Round(book(["وكان بعد [Pالشعبي الثوري].", *["قال [Pالشعبي].", "وقال [Pالثوري]."] * 5]))
    assert set(found.people("الشعبي")).isdisjoint(found.people("الثوري"))
    assert found.row("الشعبي")["name"] == "الشعبي"


def test_two_men_who_are_often_named_keep_their_bynames():
    lines = [f"قال [Pأبو علي حسين بن محمد {nisba}]." for nisba in ("الصدفي", "الغساني") for _ in range(5)]
    one, other = (list(mentions_of(books_of(book(half))[0])) for half in (lines[:5], lines[5:]))
    assert is_doubtful(one, other, [], Rarity([]))


@pytest.mark.parametrize(("bare", "count"), [(6, 7), (30, 30)])
def test_one_mention_does_not_name_many_bare_ones(bare, count):
    found = Round(book(["قال [Pشريح بن عامر]" + "، ثم سار [Pابن عامر]" * bare]))
    assert found.row("ابن عامر")["count"] == count


def dictionary(subject, teacher):
    names = product(("خلف", "سهل", "يونس", "أصبغ"), ("هشام", "مروان", "حكم"))
    students = [
        f"{number} - [P{ism} بن {father}]. روى عن [P{teacher}]. توفي سنة أربعمائة.\n"
        for number, (ism, father) in enumerate(names, 2)
    ]
    found = Round(book([f"1 - {subject}\n", *students]))
    return found.mentions[0].person == found.people(teacher)[-1]


@pytest.mark.parametrize(("year", "is_teacher"), [("خمسين وثلاثمائة", True), ("عشر وأربعمائة", False)])
def test_a_teacher_does_not_outlive_his_students(year, is_teacher):
    assert dictionary(f"[Pأحمد بن سعيد بن حزم]. توفي سنة {year}.", "أحمد بن سعيد بن حزم") == is_teacher


@pytest.mark.parametrize(("death", "is_teacher"), [("توفي سنة سبعين وثلاثمائة.", True), ("", False)])
def test_a_famous_teacher_is_not_an_obscure_namesake(death, is_teacher):
    subject = f"[Pأبو محمد عبد الله بن يوسف بن أبي زيد البلوطي]. {death}"
    assert dictionary(subject, "أبو محمد بن أبي زيد") == is_teacher


def test_a_famous_teacher_needs_more_in_common_than_a_father():
    assert not dictionary("[Pعبد الله بن خزرج المرادي]. توفي سنة سبعين وثلاثمائة.", "أبو سعيد بن خزرج")


def test_a_bare_kunya_is_not_proposed():
    lines = ["قال [Pأبو عمر يوسف بن عبد البر].", *["وسار [Pسهل بن هارون]."] * 20, "وقال [Pأبو عمر]."]
    found = Round(book(lines) + book(["قال [Pأبو عمر]."], "b.txt"))
    assert not any(row["proposed"] for row in found.rows)


@pytest.mark.parametrize(
    ("headings", "biography", "heading"),
    [
        ({"الخولاني": 9, "أحمد بن الخولاني": 1, "أحمد بن محمد الخولاني": 1}, "", "أحمد بن محمد، الخولاني"),
        ({"تاج الدولة تتش بن السلطان": 1, "تتش بن البارسلان": 1}, "", "تتش بن البارسلان، تاج الدولة"),
        ({"أبو بكر بن عياش": 60, "إسماعيل بن عياش": 2}, "", "أبو بكر بن عياش"),
        ({"الحاكم": 80, "زيدان": 5}, "", "الحاكم"),
        ({"الملك العادل نور الدين": 40, "الملك العادل الصالح": 1}, "", "الملك العادل نور الدين"),
        ({"أحمد بن حنبل": 40, "أحمد بن حنبل بن سمعويه": 1}, "", "أحمد بن حنبل"),
        (
            {"ابن خزرج": 40, "أبو محمد بن خزرج": 9},
            "عبد الله بن إسماعيل بن محمد بن خزرج بن الحارث الداخل",
            "عبد الله بن إسماعيل بن محمد بن خزرج، أبو محمد",
        ),
        (
            {"ابن مدير": 40},
            "خلف بن عبد الله بن سعيد بن عباس بن مدير",
            "خلف بن عبد الله بن سعيد بن عباس، ابن مدير",
        ),
    ],
)
def test_a_heading_comes_from_the_best_attested_names(headings, biography, heading):
    names = Counter({name_parts(one): count for one, count in headings.items()})
    lives = [name_parts(biography)] if biography else []
    assert full_name(merged_parts(names, lives), headings) == heading
