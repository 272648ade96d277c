"""One text as keyboards spell it, and as programs save it."""

import io
import textwrap
import unicodedata
import zipfile
from xml.sax.saxutils import escape, quoteattr

import regex

_ISOLATED_FORMS = {
    ord(unicodedata.normalize("NFKC", chr(code))): code
    for code in range(0xFE80, 0xFEF5)
    if "ISOLATED" in unicodedata.name(chr(code))
}

# These lose nothing of the text.
SPELLINGS = {
    "alif wasla": lambda text: regex.sub(r"(?<=\b[وفب]?)ال", "ٱل", text),
    "Urdu ha": lambda text: regex.sub(r"ه\b", "ہ", text).replace("ه", "ھ").replace("ة", "ۃ"),
    "Persian kaf and ya": lambda text: text.replace("ك", "ک").replace("ي", "ی"),
    "vowels": lambda text: regex.sub("[بتدرسعلمن]", "\\g<0>\u064e", text),
    "tatweel": lambda text: regex.sub(r"[بتسعمن](?=[ء-ي])", r"\g<0>ـ", text),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "presentation forms": lambda text: text.replace("لا", "ﻻ").translate(_ISOLATED_FORMS),
    "Arabic digits": lambda text: text.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")),
    "Latin commas": lambda text: text.translate(str.maketrans("،؛؟", ",;?")),
    "direction marks": lambda text: text.replace(" و", " \u200fو").replace("ن ", "ن\u200c "),
    "no-break spaces": lambda text: text.replace(" بن ", "\xa0بن\xa0"),
}
# This one has one letter for ي and ى.
PERSIAN_KEYBOARD = str.maketrans("يىك", "ییک")
LINE_ENDS = ("\n", "\r\n", "\r", "\r\r\n")


def _lines(paragraph, width=60):
    return textwrap.wrap(paragraph, width, break_long_words=False, break_on_hyphens=False)


def _zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _text(paragraphs):
    return "\n\n".join(paragraphs) + "\n"


def _wrapped(paragraphs):
    return _text("\n".join(_lines(paragraph)) for paragraph in paragraphs)


def _markdown(paragraphs):
    """A page ends after every seventh line, wherever that is."""
    lines = [f"{'~~' if at else '# '}{line}" for one in paragraphs for at, line in enumerate(_lines(one))]
    for page, at in enumerate(range(7, len(lines), 7), 1):
        if lines[at].startswith("~~"):
            lines[at - 1] += f" PageV01P{page:03}"
    return "######OpenITI#\n\n#META#Header#End#\n\n" + "\n".join(lines) + "\n"


def _eis1600(paragraphs):
    marked = (f"_ء_=100000000001-{at:08}= ::UNDEFINED:: ~\n_ء_ {one}" for at, one in enumerate(paragraphs))
    return "######OpenITI#\n\n#META#Header#End#\n\n" + _text(marked)


def _elements(paragraphs, opening="<p>", between="\n", closing="</p>\n"):
    return "".join(opening + between.join(map(escape, _lines(one))) + closing for one in paragraphs)


def _html(paragraphs):
    return f"<!DOCTYPE html>\n<html><body>\n{_elements(paragraphs, between='<br>')}</body></html>"


def _tei(paragraphs):
    body = _elements(paragraphs, between="\n<lb/>")
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n{body}</body></text></TEI>'


def _docx(paragraphs):
    return word_document(
        _elements(paragraphs, "<w:p><w:r><w:t>", " </w:t></w:r><w:r><w:t>", "</w:t></w:r></w:p>")
    )


def word_document(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    link = '<Relationship Type="http://x/officeDocument" Target="word/document.xml"/>'
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return _zipped({"_rels/.rels": f"<Relationships>{link}</Relationships>", "word/document.xml": document})


def _epub(paragraphs):
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    return _zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f"<html><body>{_elements(paragraphs)}</body></html>",
        }
    )


def _alto(paragraphs):
    def line(text):
        words = "<SP/>".join(f"<String CONTENT={quoteattr(word)}/>" for word in text.split(" "))
        return f"<TextLine>{words}</TextLine>\n"

    blocks = "".join(f"<TextBlock>{''.join(map(line, _lines(one)))}</TextBlock>" for one in paragraphs)
    return f"<alto><Layout><Page><PrintSpace>{blocks}</PrintSpace></Page></Layout></alto>"


def _page_xml(paragraphs):
    opening, closing = "<TextLine><TextEquiv><Unicode>", "</Unicode></TextEquiv></TextLine>\n"
    regions = _elements(paragraphs, f"<TextRegion>{opening}", closing + opening, f"{closing}</TextRegion>")
    return f"<PcGts><Page>{regions}</Page></PcGts>"


FORMATS = {
    "book.txt": _text,
    "wrapped.txt": _wrapped,
    "paragraph-a-line.txt": "\n".join,
    "book.mARkdown": _markdown,
    "book.EIS1600": _eis1600,
    "book.html": _html,
    "book.tei.xml": _tei,
    "book.docx": _docx,
    "book.epub": _epub,
    "alto.xml": _alto,
    "page.xml": _page_xml,
}


def saved(paragraphs, folder, name, line_end="\n"):
    content = FORMATS[name](paragraphs)
    data = content if isinstance(content, bytes) else content.replace("\n", line_end).encode()
    (folder / name).write_bytes(data)
    return folder / name


def names_by_word(book):
    """Each name's type and the numbers of its first and last words, which no respelling or format moves."""
    names, done = set(), 0
    for passage in book.passages:
        prose, counted = passage.prose, 0
        for entity in passage.entities:
            done += _words(prose[counted : entity.start])
            size = _words(prose[entity.start : entity.end])
            names.add((done, done + size, entity.label))
            done, counted = done + size, entity.end
        done += _words(prose[counted:])
    return names


def _words(text):
    return len(regex.findall(r"[[\p{L}]--[ـ]][\p{L}\p{M}\p{Cf}]*", text, regex.V1))


def f1(first, second):
    return 200 * len(first & second) / (len(first) + len(second))
