"""Film quality, positions along the weld, and the figures that help with acceptance."""

import math

import pytest

from tests.support.inspection import ok


@pytest.fixture(autouse=True)
def films(reader):
    reader.shoot("W1", "a.png", "b.png")
    reader.project.films.update(region=None)
    for name in ("a.png", "b.png"):
        reader.read(name)


def settings(reader, **changes):
    return reader.client.patch(f"{reader.url}/inspection-settings", changes)


def markers(*triples):
    return [{"x": x, "y": y, "mm": mm} for x, y, mm in triples]


def figures(reader):
    own = reader.weld("W1")["findings"]["figures"]
    return [own[name]["value"] for name in ("largest_mm", "summed_length_mm", "pore_area_mm2")]


def test_a_film_that_fails_supports_no_acceptance(reader):
    ok(settings(reader, least_density=2, most_density=4, least_snr=70))
    sound = {"wire_standard": "iso", "wire_required": 13, "wire_seen": 13, "density": 2}
    sound |= {"highest_density": 4, "snr": 70, "is_covered": True, "fault": ""}
    for changes, fault in [
        ({"wire_seen": 14}, None),
        ({"wire_standard": "astm", "wire_seen": 12}, None),
        ({"wire_seen": 12}, "only the thicker wire 12"),
        ({"wire_standard": "astm", "wire_seen": 14}, "only the thicker wire 14"),
        ({"wire_standard": "astm", "wire_seen": 0}, "No wire is seen"),
        ({"wire_seen": None}, "the wire seen is not recorded"),
        ({"density": 1.9}, "1.9 is below 2"),
        ({"highest_density": 4.2}, "4.2 is above 4"),
        ({"snr": 0}, "0 is below 70"),
        ({"is_covered": False}, "doesn't cover"),
        ({"fault": "Scratched."}, "Scratched."),
    ]:
        record = reader.record("a.png", quality=sound | changes)
        assert record["result"] == ("retake" if fault else "accepted"), changes
        assert not fault or fault in reader.refusal("W1")
    reader.change("a.png", is_read=False)
    reader.sign("W1", "retake")
    assert reader.states() == {"W1": "awaiting_retake"}


def test_films_are_listed_along_the_weld(reader):
    reader.record("a.png", position="100-110")
    reader.record("b.png", position="90-100")
    assert [each["name"] for each in reader.weld("W1")["findings"]["films"]] == ["b.png", "a.png"]


def test_a_film_keeps_the_standard_of_its_wires(reader):
    ok(settings(reader, wire_standard="astm"))
    reader.record("a.png", quality={"wire_required": 6})
    ok(settings(reader, wire_standard="iso"))
    assert reader.record("a.png", quality={"wire_seen": 7})["result"] == "retake"
    refusal = reader.client.patch(
        f"{reader.film_url('b.png')}/inspection", {"quality": {"wire_seen": 20}}
    )
    assert "from 1 to 19" in refusal.json()["detail"]


SLANTED = [[0, 0], [12, 0], [132, 90], [120, 90]]
UPRIGHT = [[40, 0], [60, 0], [60, 100], [40, 100]]


@pytest.mark.parametrize(
    ("film", "recorded", "box", "expected"),
    [
        ({}, {}, (2, 40, 186, 4), (1, 94, 93, "mm")),
        ({}, {"markers": markers((20, 90, 300))}, (2, 40, 186, 4), (291, 384, 93, "mm")),
        (
            {},
            {"markers": markers((20, 90, 300)), "is_reversed": True},
            (2, 40, 186, 4),
            (216, 309, 93, "mm"),
        ),
        ({}, {"markers": markers((0, 9, 100), (200, 9, 0))}, (2, 40, 38, 4), (80, 99, 19, "mm")),
        (
            {"mm_per_px": None},
            {"markers": markers((0, 9, 0), (200, 9, 50))},
            (8, 40, 40, 4),
            (2, 12, 10, "mm"),
        ),
        (
            {"mm_per_px": None},
            {"markers": markers((20, 9, 100))},
            (8, 40, 40, 4),
            (8, 48, 40, "px"),
        ),
        (
            {"region": UPRIGHT},
            {"markers": markers((5, 10, 50))},
            (48, 20, 4, 60),
            (55, 85, 30, "mm"),
        ),
        ({}, {"markers": markers((0, 10, 0), (80, 70, 50))}, (46, 22, 40, 30), (22, 47, 25, "mm")),
        (
            {"region": SLANTED},
            {"markers": markers((0, 10, 0))},
            (46, 22, 40, 30),
            (22, 47, 25, "mm"),
        ),
    ],
)
def test_indications_read_along_the_weld(reader, film, recorded, box, expected):
    reader.project.classes.update(iso_number="101")
    reader.project.films.update(**film or {"region": None})
    reader.read("a.png", box)
    record = reader.record("a.png", **recorded)
    (own,) = record["indications"]
    assert (own["start"], own["end"], own["length"], record["unit"]) == pytest.approx(
        expected, abs=0.02
    )


def test_markers_that_cannot_be_right_are_refused_or_pointed_out(reader):
    for given, cause in [
        (markers((5, 5, 0), (6, 5, 100)), "too close"),
        (markers((5, 5, 100), (90, 5, 100)), "different values"),
        (markers((500, 5, 0)), "on the film"),
    ]:
        refusal = reader.client.patch(f"{reader.film_url('a.png')}/inspection", {"markers": given})
        assert cause in refusal.json()["detail"]
    reader.record("a.png", markers=markers((0, 5, 0), (200, 5, 10)))
    assert "differ by a factor of 10.0" in " ".join(reader.weld("W1")["findings"]["warnings"])


def test_what_two_films_both_show_counts_once(reader):
    # a.png shows 0 to 100 mm, and b.png, laid backwards, 70 to 170 mm.
    reader.record("a.png", markers=markers((0, 90, 0)))
    reader.record("b.png", markers=markers((0, 90, 170)), is_reversed=True)
    pore = math.pi / 4 * 2 * 2
    # From 60 to 100 mm, from 80 to 85 beside it, a pore at 91, and one at 75 that b.png lacks.
    reader.read("a.png", (120, 40, 80, 2), (160, 50, 10, 2), (180, 60, 4, 4), (148, 60, 4, 4))
    # From 70 to 120 mm, the pore at 92, and one at 160.
    reader.read("b.png", (100, 40, 100, 2), (154, 60, 4, 4), (18, 60, 4, 4))
    assert figures(reader) == pytest.approx([60, 65, 3 * pore], abs=0.01)
    reader.record("b.png", markers=markers((0, 90, 400)))
    assert figures(reader) == pytest.approx([50, 50, 2 * pore], abs=0.01)
    reader.record("b.png", markers=[])
    assert reader.weld("W1")["findings"]["figures"]["largest_mm"]["film"] == "b.png"


def test_a_line_is_followed_onto_the_next_film_past_a_shorter_one(reader):
    reader.record("a.png", markers=markers((0, 90, 0)))
    reader.record("b.png", markers=markers((0, 90, 70)))
    # From 0 to 100 mm, which goes on to 150. Beside it, one from 70 to 105.
    reader.read("a.png", (0, 40, 200, 2), (140, 60, 60, 2))
    reader.read("b.png", (0, 40, 160, 2), (0, 60, 70, 2))
    assert figures(reader)[0] == 150


def test_the_worst_100_mm_may_lie_anywhere(reader):
    reader.change("a.png", mm_per_px=2)
    # From 0 to 20, 90 to 130, 170 to 200 and 380 to 400 mm.
    reader.read("a.png", (0, 9, 10, 1), (45, 9, 20, 1), (85, 9, 15, 1), (190, 9, 10, 1))
    summed = reader.weld("W1")["findings"]["figures"]["summed_length_mm"]
    assert (summed["value"], summed["start"], summed["end"]) == (60, 90, 190)
    reader.change("a.png", mm_per_px=None)
    assert reader.weld("W1")["findings"]["figures"]["unmeasured"] == ["a.png"]


def test_cracks_across_the_weld_count_in_full(reader):
    reader.change("a.png", mm_per_px=0.5)
    reader.read("a.png", (10, 20, 4, 20), (40, 20, 2, 24), (80, 20, 30, 2))
    assert figures(reader)[:2] == [15, 37]


def test_a_sum_is_placed_where_its_indications_are(reader):
    reader.change("a.png", mm_per_px=2)
    # Lines from 334 to 354 and 370 to 390 mm, and pores from 20 to 22 and 40 to 44.
    reader.read("a.png", (167, 9, 10, 1), (185, 9, 10, 1), (10, 9, 1, 1), (20, 9, 2, 2))
    own = reader.weld("W1")["findings"]["figures"]
    spans = [(own[name]["start"], own[name]["end"]) for name in own if name[:3] in ("sum", "por")]
    assert spans == [(334, 390), (20, 44)]


def test_a_mark_that_was_not_seen_is_not_overwritten(reader):
    reader.read("a.png", (0, 9, 4, 4), (50, 9, 4, 4))
    ok(reader.mark("a.png", ["1"], False))
    film = reader.project.films.get(name="a.png")

    def mark(ids, **more):
        body = {"revision": film.revision, "indications": ids, "acceptable": True} | more
        status = reader.client.post(f"/api/films/{film.pk}/marks", body).status_code
        return status, [each["acceptable"] for each in reader.record("a.png")["indications"]]

    assert mark(["0", "1"], was=None) == (409, [None, False])
    assert mark(["0"], was=None) == mark(["0"], was=None) == (200, [True, False])
    assert mark(["1"], was=False) == (200, [True, True])


def test_limits_are_shown_and_a_person_decides(reader):
    thick = {"name": "Thick", "when": [{"name": "t", "value": "20"}], "largest_mm": 12}
    ok(settings(reader, limits=[thick, {"name": "Others", "largest_mm": 6}]))
    assert settings(reader, limits=[{"largest_mm": 6}]).status_code == 400
    reader.read("a.png", (0, 9, 20, 2))
    assert "not yet marked" in reader.refusal("W1")
    ok(reader.mark("a.png", ["0"], True))
    record = reader.signed_record(reader.sign("W1", "accepted"))
    assert record["figures"]["largest_mm"]["is_over"]
    assert "The largest indication is 10 mm, over the limit of 6 mm." in record["warnings"]
    for cell, name in {"20": "Thick", "20,0": "Thick", "20.05": "Others", "200": "Others"}.items():
        weld = ok(reader.client.patch(reader.weld_url("W1"), {"columns": {"T": cell}}))
        assert weld["findings"]["figures"]["limits"] == name


def test_an_edit_takes_back_acceptable_but_never_its_opposite(reader):
    reader.read("a.png", (0, 9, 4, 4), (50, 9, 4, 4), acceptable=True)
    ok(reader.mark("a.png", ["1"], False))
    reader.read("a.png", (0, 9, 40, 4), (50, 9, 2, 2))
    assert reader.mark("a.png", ["0"], True, revision=2).status_code == 409
    assert reader.mark("a.png", ["7"], True).status_code == 400
    own = reader.record("a.png")["indications"]
    assert [(each["acceptable"], each["marked_by"]) for each in own] == [
        (None, None),
        (False, "owner"),
    ]


def test_a_class_says_what_is_a_pore_unless_it_is_vague(reader):
    reader.read("a.png", (0, 9, 4, 4), (20, 9, 30, 30), (60, 9, 8, 2))
    for name, expected in {
        "black defect": [True, False, False],
        "Porosity": [True, True, True],
        "linear porosity": [False, False, False],
        "slag": [False, False, False],
    }.items():
        reader.project.classes.filter(index=0).update(name=name)
        assert [each["is_pore"] for each in reader.record("a.png")["indications"]] == expected
