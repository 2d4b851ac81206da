"""How a table's columns and a workbook's cells are understood."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from pipeline import formats
from pipeline.errors import InputError
from tests.support.films import workbook, zipped
from tests.support.label_files import PNG, boxes_in, details_in, read, said

PICTURES = {"a.png": PNG, "b.png": PNG}


def edited(rows, edit):
    book, stream = openpyxl.load_workbook(io.BytesIO(workbook(rows))), io.BytesIO()
    edit(book.active)
    book.save(stream)
    return PICTURES | {"welds.xlsx": stream.getvalue()}


def formatted(value, code, column="weld"):
    rows = [["file", column], ["a.png", value]]
    return read(edited(rows, lambda sheet: setattr(sheet["B2"], "number_format", code)))


def meanings(dataset):
    return {column.heading: column.meaning for column in dataset.tables[0].columns}


@pytest.mark.parametrize("heading", ["Joint No.", "WELD #", "Weld joint number", "Seam ID"])
def test_a_weld_column_is_known_by_its_usual_headings(heading):
    dataset = read(PICTURES | {"x.csv": f"File,{heading},Thickness\na.png,W1,12\nb.png,W1,12"})
    assert details_in(dataset, "weld") == {"a.png": "W1", "b.png": "W1"}


@pytest.mark.parametrize(
    ("header", "heading", "meaning"),
    [
        ("Film No.,Image,weld", "Image", "file"),
        ("file,Weld name,weld_id", "weld_id", "weld"),
        ("file,class_id,label,x,y,w,h", "label", "class"),
        ("filename,name,x,y,w,h", "name", "class"),
        ("file,weld,Thickness (″)", "Thickness (″)", None),
        ("file,class,x %,y %,w %,h %", "x %", None),
    ],
)
def test_of_rival_headings_the_surer_one_counts(header, heading, meaning):
    assert meanings(read({"x.csv": header}))[heading] == meaning


def test_two_columns_that_could_be_the_weld_id_need_a_choice():
    files = PICTURES | {"x.csv": "file,Weld,Joint No.\na.png,GTAW,17"}
    assert "Both 'Weld' and 'Joint No.'" in said(read(files).problems)
    assert details_in(read(files, columns={"Joint No.": "weld"}), "weld") == {"a.png": "17"}


def test_the_size_of_the_picture_is_not_that_of_the_box():
    header = "filename,width,height,class,bbox_x,bbox_y,bbox_width,bbox_height"
    dataset = read(PICTURES | {"x.csv": f"{header}\na.png,200,100,pore,10,10,8,6"})
    assert boxes_in(dataset) == {"a.png": [("pore", 10, 10, 8, 6)]}


@pytest.mark.parametrize(("size", "meaning"), [("200,100", "image_width"), ("8,6", None)])
def test_beside_corners_a_width_is_the_pictures_unless_it_is_the_boxes(size, meaning):
    table = f"file,class,x1,y1,x2,y2,width,height\na.png,pore,10,10,18,16,{size}"
    assert meanings(read(PICTURES | {"x.csv": table}))["width"] == meaning


def test_the_user_can_say_what_a_column_means():
    files = PICTURES | {"x.csv": "Liste\nDatei;Naht;Group\na.png;N1;day\nb.png;N2;day"}
    as_found = read(files)
    assert as_found.tables[0].columns[1] == ("Naht", None, ["N1", "N2"])
    assert (as_found.details, "'Naht'" in said(as_found.skipped)) == ({}, True)
    chosen = read(files, columns={"datei": "file", "Naht": "weld", "Group": None})
    assert meanings(chosen) == {"Datei": "file", "Naht": "weld", "Group": None}
    assert details_in(chosen, "weld") == {"a.png": "N1", "b.png": "N2"}


@pytest.mark.parametrize("choices", [{"Nath": "weld"}, {"Naht": "seam"}])
def test_a_mistyped_choice_is_refused(choices):
    dataset = read(PICTURES | {"x.csv": "file,Naht\na.png,N1"}, columns=choices)
    with pytest.raises(InputError, match=r"Naht|weld"):
        formats.check_choices(choices, dataset.tables)


def test_a_folder_column_tells_namesakes_apart():
    files = {"A/1.png": PNG, "B/1.png": PNG, "x.csv": "folder,file,weld\nA,1.png,W1\nB,1.png,W2"}
    assert details_in(read(files), "weld") == {"A/1.png": "W1", "B/1.png": "W2"}


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [["Hull 7"], ["file", "weld", "thickness"], ["a.png", "W0", 12], ["b.png", None, 12]]
    dataset = read(edited(rows, lambda sheet: [sheet.merge_cells(a) for a in ("A1:C1", "B3:B4")]))
    assert (details_in(dataset, "weld"), dataset.problems) == ({"a.png": "W0", "b.png": "W0"}, [])


def test_a_gap_that_a_merged_cell_left_in_a_csv_file_is_a_problem():
    dataset = read(PICTURES | {"x.csv": "file,weld,thickness\na.png,W0,12\nb.png,,12"})
    assert said(dataset.problems).startswith("x.csv, line 3: b.png has no weld id")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1.1, "0.0", "1.1"),
        (1.1, "0.00", "1.10"),
        (7, '"A-"000', "A-007"),
        (7, "\\B\\-000", "B-007"),
        (7, "W000", "W007"),
        (31007, "00-000", "31-007"),
        (1234, "#,##0_);(#,##0)", "1,234"),
        (17, '"W"General', "W17"),
        ("17a", '"W"@', "W17a"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_an_id_is_what_the_sheet_shows(value, code, shown):
    assert details_in(formatted(value, code), "weld") == {"a.png": shown}


def test_a_measure_keeps_the_digits_that_the_sheet_hides():
    assert details_in(formatted(0.0403, "0.00", "mm/px"), "mm_per_px") == {"a.png": 0.0403}


@pytest.mark.parametrize(
    "value", ["#N/A", "#REF!", "-", "〃", "1.23E+11", datetime.date(2026, 3, 17)]
)
def test_what_stands_in_for_an_id_is_a_problem(value):
    dataset = read(PICTURES | {"x.xlsx": workbook([["file", "weld"], ["a.png", value]])})
    assert (dataset.details, [note.line for note in dataset.problems]) == ({}, [2])


def test_a_row_past_the_end_of_any_sheet_is_refused():
    with zipfile.ZipFile(io.BytesIO(workbook([["file", "weld"], ["a.png", "W1"]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet, far = "xl/worksheets/sheet1.xml", b'<row r="2000000"><c r="A2000000"/></row></sheetData>'
    parts[sheet] = parts[sheet].replace(b"</sheetData>", far)
    assert "limit of 1,048,576 rows" in said(read(PICTURES | {"x.xlsx": zipped(parts)}).problems)


def test_a_hidden_sheet_is_named():
    def add_hidden(sheet):
        sheet.parent.create_sheet("old").sheet_state = "hidden"

    dataset = read(edited([["file", "weld"], ["a.png", "W1"]], add_hidden))
    assert "the hidden sheet 'old'" in said(dataset.skipped)
