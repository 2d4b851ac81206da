"""Weld lists as people save them, and the register that they fill."""

import io
import json

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.films import noise_png, workbook
from tests.support.inspection import ok
from tests.support.site import run_jobs

ROWS = [
    ["Hull 7, block 3"],
    [],
    ["Joint No.", "Welder", "Position", "Film", "Thk", "Remarks", "Remarks"],
    ["B3-17", "Kim", "PF", "Agfa D4", "12/14", "=1+1", "a\nb"],
    ["B3-18", "KIM", "PA", "Agfa D4", 8],
    ["007", "Öz", "PA", None, 8, "#N/A"],
    ["Total", 3],
]
CSV = "\ufeffHull 7, block 3;;\r\n;;\r\n" + "".join(
    ";".join(f'"{cell or ""}"' for cell in row) + "\r\n" for row in ROWS[2:]
)


def cells(reader, **query):
    return {each["name"]: each["columns"] for each in reader.get("welds", **query)["results"]}


def faults(batch):
    return [
        (i["outcome"], i["line"], i["message"])
        for i in batch["items"]
        if i["outcome"] in ("problem", "clash", "skipped")
    ]


def undo(reader, batch):
    ok(reader.client.post(f"/api/imports/{batch['id']}/undo"))
    run_jobs()


@pytest.mark.parametrize("name", ["welds.csv", "Hull 7.xlsx"])
def test_every_column_is_kept(reader, name):
    rows = [["'=1+1" if cell == "=1+1" else cell for cell in row] for row in ROWS]
    files = {name: CSV if name.endswith("csv") else workbook(rows)}
    preview = reader.drop(files, {"review": True})
    assert (preview["found"]["register"]["added"], cells(reader)) == (3, {})
    batch = reader.drop(files)
    columns = ["Welder", "Position", "Film", "Thk", "Remarks", "Remarks (7)"]
    assert (faults(batch), reader.get("register")["columns"]) == ([], columns)
    assert reader.states() == dict.fromkeys(["B3-17", "B3-18", "007"], "not_shot")
    assert cells(reader)["B3-18"] == {
        "Welder": "KIM",
        "Position": "PA",
        "Film": "Agfa D4",
        "Thk": "8",
    }
    assert cells(reader)["B3-17"]["Remarks (7)"] == "a b"
    assert reader.drop(files)["found"]["register"]["unchanged"] == 3
    undo(reader, batch)
    assert (cells(reader), reader.get("register")["columns"]) == ({}, [])


def test_a_later_list_replaces_cells_only_if_asked_and_can_be_undone(reader):
    reader.drop({"a.csv": "weld,Welder,WPS\nW1,Kim,7\nW2,Lee,\n"})
    later = {"b.csv": "Weld No.,WELDER,WPS\nw1,Park,\nW2,Cho,9\nW3,Kim,\n"}
    assert faults(reader.drop(later))[0] == ("clash", 2, "Weld W1 keeps its Welder Kim, not Park.")
    assert cells(reader)["W2"] == {"Welder": "Lee", "WPS": "9"}
    batch = reader.drop(later, {"replace": True})
    assert cells(reader)["W1"] == {"Welder": "Park", "WPS": "7"}
    ok(reader.client.patch(reader.weld_url("W2"), {"columns": {"welder": "Edited"}}))
    undo(reader, batch)
    assert [own["Welder"] for own in cells(reader).values()] == ["Kim", "Edited", "Kim"]


def test_rows_that_cannot_be_trusted_are_named_and_spare_the_others(reader):
    listed = "Weld,Line\n1,P-100\n2,P-100\n2,p-100\n1,P-200\n,P-300\n#REF!,P-300\n"
    batch = reader.drop({"a.csv": listed})
    assert list(cells(reader)) == ["2"]
    said = " ".join(message for *_, message in faults(batch))
    for cause in ("with the Line P-100 and P-200", "has no weld id", "'#REF!', which is no id"):
        assert cause in said
    two_ids = {"b.csv": "Weld,Joint No.\nbutt,J1\n"}
    assert "could be the weld column" in faults(reader.drop(two_ids))[0][2]
    reader.drop(two_ids, {"columns": {"Joint No.": "weld"}})
    assert cells(reader)["J1"] == {"Weld": "butt"}
    assert "no column of weld ids" in str(faults(reader.drop({"c.csv": "Naht,Dicke\nN1,8\n"})))


def test_a_list_of_films_gives_their_positions_and_shots(reader):
    listed = "Film,Weld,Position,Shot,Welder,Density\na,W1,0-1,,Kim,2.1\nb,W1,1-2,,Kim,2.4\n"
    listed += "c,W1,0-1,R1,Kim,2.1\nd,W1,1-2,second,Kim,2.4\n"
    files = {f"{name}.png": noise_png(n) for n, name in enumerate("abcd")}
    ((outcome, line, message),) = faults(reader.drop(files | {"list.csv": listed}))
    assert (outcome, line, "'second' is not like" in message) == ("problem", 5, True)
    weld = reader.weld("W1")
    assert weld["columns"] == {"Welder": "Kim", "Density": "2.1, 2.4"}
    assert [(f["position"], f["shot"], f["replaced_by"]) for f in weld["findings"]["films"]] == [
        ("0-1", "original", "c.png"),
        ("0-1", "R1", None),
        ("1-2", "original", None),
        ("", "original", None),
    ]
    again = reader.drop({"list.csv": "file,weld,position\nb.png,W1,0-1\n"})
    assert ("clash", 2, "b.png keeps its position 1-2, not 0-1.") in faults(again)


def test_positions_and_shots_are_previewed_and_can_be_undone(reader):
    def places():
        return [(f["position"], f["shot"]) for f in reader.weld("W1")["findings"]["films"]]

    reader.shoot("W1", "a.png", "b.png", "c.png")
    reader.record("a.png", position="A")
    before = places()
    files = {"list.csv": "file,weld,position,shot\na.png,W1,B,\nb.png,W1,B,R1\nc.png,W1,C,\n"}
    preview = reader.drop(files, {"review": True})
    assert ("clash", 2, "a.png keeps its position A, not B.") in faults(preview)
    assert places() == before
    batch = reader.drop(files, {"replace": True})
    assert places() == [("B", "original"), ("B", "R1"), ("C", "original")]
    reader.record("c.png", position="D")
    undo(reader, batch)
    assert places() == [("A", "original"), ("D", "original"), ("", "original")]
    items = ok(reader.client.get(f"/api/imports/{batch['id']}/items"))["results"]
    assert "Not undone: c.png keeps its position, changed since." in [i["message"] for i in items]


def test_welds_are_added_searched_filtered_and_removed(reader):
    reader.drop({"welds.csv": CSV})
    odd = {'0."a"': "x", "Welder": "Kimura"}
    reader.shoot("W1", "a.png", inspect=False)
    assert ok(reader.client.post(f"{reader.url}/welds", {"name": "W1", "columns": odd}))["film_ids"]
    assert reader.client.post(f"{reader.url}/welds", {"name": "b3-17"}).status_code == 400
    for query, names in [
        ({"search": "öZ pa"}, ["007"]),
        ({"search": "welder"}, []),
        ({"cells": json.dumps({"Welder": "kim"})}, ["B3-17", "B3-18"]),
        ({"cells": json.dumps({"Film": "", "Thk": "8"})}, ["007"]),
        ({"cells": json.dumps({'0."a"': "x"})}, ["W1"]),
        ({"state": "waiting"}, ["W1"]),
    ]:
        assert list(cells(reader, **query)) == names, query
    for bad in ("{", "[]", '{"Nope": "x"}'):
        assert reader.client.get(f"{reader.url}/welds", {"cells": bad}).status_code == 400
    assert "has films" in reader.client.delete(reader.weld_url("W1")).json()["detail"]
    ok(reader.client.delete(reader.weld_url("B3-17")))
    assert "Remarks (7)" not in reader.get("register")["columns"]


def test_the_export_holds_text_and_can_be_imported_again(reader):
    reader.drop({"welds.csv": CSV, "lone.png": noise_png(9)})
    reader.shoot("007", "a.png")
    reader.read("a.png")
    reader.sign("007", "accepted", reader="=cmd()")
    exported = reader.client.get(f"{reader.url}/welds.xlsx").getvalue()
    rows = list(openpyxl.load_workbook(io.BytesIO(exported)).active.iter_rows())
    assert {cell.data_type for row in rows for cell in row if cell.value is not None} == {"s"}
    assert [cell.value for cell in rows[3]][:12] == [
        *("007", "Öz", "PA", None, "8", "#N/A", None),
        *("Accepted", "Accepted", "no", "RT-0001", "=cmd()"),
    ]
    before, batch = cells(reader), reader.drop({"register.xlsx": exported}, {"replace": True})
    assert (faults(batch), batch["found"]["register"]["unchanged"], cells(reader)) == (
        [],
        3,
        before,
    )


def test_the_repair_rate_counts_repaired_welds_but_no_retakes_or_slips(reader):
    reader.drop({"a.csv": "weld,Welder\nW1,Kim\nW2,kim\nW3,Kim\nW4,Kim\nW5,Lee\nW6,\n"})
    for weld, decisions in {
        "W1": ["rejected"],
        "W2": ["rejected", "accepted"],
        "W3": ["retake"],
        "W5": ["accepted"],
    }.items():
        reader.shoot(weld, f"{weld}.png")
        reader.read(f"{weld}.png")
        for decision in decisions:
            reader.sign(weld, decision)
    reader.shoot("W1", "repair.png")
    reader.read("repair.png")
    reader.record("repair.png", shot="R1")
    reader.sign("W1", "accepted")
    rates = reader.get("repair-rates", column="Welder")["results"]
    assert [tuple(each.values()) for each in rates] == [
        ("Kim", 4, 2, 1, 0.5),
        ("Lee", 1, 1, 0, 0),
        ("", 1, 0, 0, None),
    ]


def test_lists_take_no_more_queries_for_more_welds(reader):
    def queries_after(names):
        for name in names:
            reader.shoot(name, f"{name}.png")
        reader.read(f"{name}.png")
        reader.sign(name, "accepted")
        with CaptureQueriesContext(connection) as queries:
            for path in ("welds", "inspections", "register", "repair-rates", "verdicts"):
                reader.get(path)
        return len(queries)

    assert queries_after("ab") == queries_after("cdef")


def test_welds_are_found_by_their_films(reader):
    reader.shoot("W1", "a.png", "b.png")
    reader.shoot("W2", "c.png")
    a, b, c = reader.project.films.order_by("name").values_list("pk", flat=True)
    assert list(cells(reader, films=f"{a},{b}")) == ["W1"]
    assert list(cells(reader, films=f"{c},{b}")) == ["W1", "W2"]
    assert reader.client.get(f"{reader.url}/welds?films=1,x").status_code == 400
