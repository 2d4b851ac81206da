"""HTML as A4 pages. MuPDF brings its own fonts for every script, so nothing is fetched."""

import io
import threading
from collections.abc import Iterable, Mapping

import pymupdf

A4_PT = (0, 0, 595, 842)
LEFT_PT, TOP_PT, RIGHT_PT, BOTTOM_PT = 40, 40, 555, 792
FOOTER_PT = (LEFT_PT, BOTTOM_PT + 10, RIGHT_PT, BOTTOM_PT + 34)
NEW_PAGE, NEW_BLOCK = "<!-- page -->", "<!-- block -->"

# MuPDF is not safe to use from two threads.
_mupdf_lock = threading.Lock()


def typeset(
    html: str, css: str, pictures: Mapping[str, bytes], *, title: str, footer: str
) -> bytes:
    """A block stays on one page if it can. Give each picture and table row its own.

    Left to break pages itself, MuPDF shrinks a picture to what room is left, and drops table rows.
    """
    with _mupdf_lock:
        archive, stream = pymupdf.Archive(), io.BytesIO()
        archive.add([(content, name) for name, content in pictures.items()])
        writer = pymupdf.DocumentWriter(stream)
        for part in html.split(NEW_PAGE):
            blocks = part.split(NEW_BLOCK)
            _write_pages(writer, (pymupdf.Story(each, css, archive=archive) for each in blocks))
        writer.close()
        with pymupdf.open(stream=stream) as document:
            for number, page in enumerate(document, 1):
                text = f"{footer}. Page {number} of {len(document)}"
                page.insert_textbox(FOOTER_PT, text, fontsize=8, align=pymupdf.TEXT_ALIGN_RIGHT)
            document.set_metadata({"title": title})
            document.subset_fonts()
            return bytes(document.tobytes(garbage=3, deflate=True))


def _write_pages(writer: pymupdf.DocumentWriter, blocks: Iterable[pymupdf.Story]) -> None:
    device, top_pt = writer.begin_page(A4_PT), TOP_PT
    for block in blocks:
        _, (*_, end_pt) = block.place((LEFT_PT, top_pt, RIGHT_PT, top_pt + 2 * BOTTOM_PT))
        block.reset()
        needs_page, goes_on = end_pt > BOTTOM_PT and top_pt > TOP_PT, True
        while goes_on:
            if needs_page:
                writer.end_page()
                device, top_pt = writer.begin_page(A4_PT), TOP_PT
            goes_on, (*_, top_pt) = block.place((LEFT_PT, top_pt, RIGHT_PT, BOTTOM_PT))
            block.draw(device)
            needs_page = True
    writer.end_page()
