"""The PDF: real tables, whole boxes, and the very text that was signed."""

import pymupdf
import pytest

from pipeline.boxes import Box
from tests.support.films import noise_png
from tests.support.inspection import ok
from weldweb.inspection.records import STORED, ReportRecord
from weldweb.inspection.report import marking
from weldweb.inspection.report.pdf import report_pdf

MARKUP = r"""R&amp;D <b>x</b> #panic() *a* _b_ $c$ \n "d" 'e' -- ... ~ // @f [g] office"""
SCRIPTS = "김민준 焊缝 あ Шов Ωμέγα Łucja Việt ตะเข็บ አ ≤ ⌀ ✓ 😀"
RIGHT_EDGE_PT, ABOVE_FOOTER = 556, (0, 0, 596, 795)


def pdf_of(reader, verdict):
    response = reader.client.get(f"/api/verdicts/{verdict['id']}/report.pdf")
    return pymupdf.open(stream=response.getvalue())


def text_of(*pages):
    return " ".join(" ".join(page.get_text() for page in pages).split())


def record_of(reader, verdict):
    return STORED.validate_python(reader.signed_record(verdict))


def test_it_prints_the_very_text_that_was_signed(reader):
    long_word, cell = "".join(f"W{n}" for n in range(600)), "焊" * 1000
    remarks = f"{MARKUP}\n{SCRIPTS}\r\nלחם لحام वेल्ड\n\ttwo  spaces\n{long_word}\n" + "line\n" * 150
    ok(reader.client.patch(f"{reader.url}/inspection-settings", {"client": MARKUP}))
    reader.shoot("W" * 200, "M" * 200 + ".png")
    ok(reader.client.patch(reader.weld_url("W" * 200), {"columns": {"<i>": cell}}))
    reader.read("M" * 200 + ".png", (9, 9, 9, 9), acceptable=True)
    reader.record("M" * 200 + ".png", position="W" * 60)
    pdf = pdf_of(reader, reader.sign("W" * 200, "accepted", remarks=remarks, reader=SCRIPTS))

    lines = [line for page in pdf for line in page.get_text().splitlines()]
    assert (MARKUP in lines, lines.count("line")) == (True, 150)
    assert any("two  spaces" in line for line in lines)
    packed = "".join("".join(page.get_text(clip=ABOVE_FOOTER) for page in pdf).split())
    for text, count in [(MARKUP, 2), (SCRIPTS, 3), (long_word, 1), (cell, 1), ("<i>", 1)]:
        assert packed.count("".join(text.split())) == count, text[:20]
    assert any("Devanagari" in font[3] for page in pdf for font in page.get_fonts())
    for page in pdf:
        # A missing letter is drawn as glyph 0, though its text can still be copied.
        assert all(each[1] != 0 for span in page.get_texttrace() for each in span["chars"])
        assert max(word[2] for word in page.get_text("words")) < RIGHT_EDGE_PT


def test_a_long_table_has_its_rows_in_line_and_its_headings_on_every_page(reader):
    reader.shoot("W1", "a.png")
    reader.project.films.update(region=None)
    reader.read("a.png", *((n, 9 + n % 9 * 9, 2, 2) for n in range(150)), acceptable=True)
    pdf, numbers, edges = pdf_of(reader, reader.sign("W1", "accepted")), [], set()
    for count, page in enumerate(pdf, 1):
        text, words = text_of(page), page.get_text("words")
        assert f"Page {count} of {len(pdf)}" in text
        assert "RT-0001" in text
        judged = [word for word in words if word[4] == "Acceptable"]
        assert ("a.png: 150 indications" in text and "Along the weld" in text) == bool(judged)
        for word in judged:
            row = [each[4] for each in sorted(words) if abs(each[3] - word[3]) < 1]
            start = (int(row[0]) - 1) / 2
            assert " ".join(row[3:]) == f"{start} to {start + 1} mm 1.0 mm Acceptable Drawn"
            numbers.append(int(row[0]))
            edges.add(round(word[0]))
    assert (numbers, len(edges)) == (list(range(1, 151)), 1)
    assert "Only 60 are numbered" in text_of(*pdf)


def test_a_repaired_weld_shows_its_crack_as_history_only(reader):
    reader.shoot("W1", "old.png")
    reader.read("old.png", (4, 40, 186, 6), acceptable=False)
    reader.sign("W1", "rejected")
    reader.shoot("W1", "new.png")
    reader.read("new.png")
    quality = {"wire_required": 13, "wire_seen": 14, "density": 2.5, "is_covered": True}
    reader.record("new.png", shot="R1", quality=quality)
    text = text_of(*pdf_of(reader, reader.sign("W1", "accepted", certificate="RT2 4711")))
    for fact in (
        "1 Rejected; replaced Replaced by new.png.",
        "2 new.png not recorded R1 W13 W14 2.5 full none Accepted",
        "old.png: 1 indication, placed from the edge of the film. History only: replaced by new",
        "RT-0001: Rejected, signed by A. Reader",
        "Verdict Accepted Name A. Reader Certificate RT2 4711",
        "Surveyor Name Organisation Date Signature",
        "Indications evaluated by owner (1).",
    ):
        assert fact in text
    assert text.index("Surveyor") < text.index(reader.film("new.png").file_sha256)


def test_a_batch_gives_each_weld_under_the_header_that_it_was_signed_with(reader):
    welds = []
    for name, client in [("W1", "Ana"), ("W2", "Bo"), ("W3", "Ana")]:
        ok(reader.client.patch(f"{reader.url}/inspection-settings", {"client": client}))
        reader.shoot(name, f"{name}.png")
        reader.read(f"{name}.png")
        decision = "retake" if name == "W2" else "accepted"
        welds.append(record_of(reader, reader.sign(name, decision, reader=f"Reader {client}")))
    report = ReportRecord("RT-9", welds[0].signature.signed_at, "owner", welds)
    text = text_of(*pymupdf.open(stream=report_pdf(report)))
    order = ["Client Ana", "Weld W1 Verdict", "Weld W3 Verdict", "Client Bo", "Weld W2 Verdict To"]
    assert sorted(order, key=text.index) == order
    assert "3 welds: 2 accepted, 1 to be radiographed again" in text
    assert (text.count("Evaluated by"), text.count("Surveyor")) == (2, 1)


@pytest.mark.parametrize(
    ("spans", "edges"),
    [
        ([], [0, 400, 800, 1200]),
        ([(390, 430)], [0, 385, 800, 1200]),
        ([(100, 700)], [0, 800, 1200]),
        ([(0, 1200)], [0, 1200]),
    ],
)
def test_no_strip_is_cut_through_a_box(spans, edges):
    boxes = [Box(left, 9, right - left, 9) for left, right in spans]
    assert marking.strip_edges(1200, 100, boxes) == edges


@pytest.mark.parametrize("is_upright", [False, True])
def test_a_box_is_drawn_whole_and_where_it_lies(reader, is_upright):
    order = -1 if is_upright else 1
    reader.drop({"a.png": noise_png(0, *(800, 100)[::order])})
    reader.read("a.png", (*(380, 10)[::order], *(60, 20)[::order]), acceptable=False)
    (record,) = record_of(reader, reader.sign("a.png", "rejected")).films
    first, second = marking.marked_strips(marking.film_as_signed(record), record, 850)
    assert not (first == marking.RED).all(axis=2).any()
    rows, columns = (second[:, :20] == marking.RED).all(axis=2).nonzero()
    expected = (135, 185) if is_upright else (15, 65)
    assert (rows.min(), rows.max(), columns.min()) == pytest.approx((*expected, 5), abs=2)
