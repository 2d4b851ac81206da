from weldweb.client import UploadItem, UploadReport


def test_a_long_report_is_printed_briefly_and_counts_all_that_it_leaves_out():
    report = UploadReport(
        [UploadItem(f"{n}.doc", "unused", "It is no film.") for n in range(500)]
        + [UploadItem("a.csv", "problem", f"No film is called {n}.", n) for n in range(1, 14)]
        + [UploadItem("a.png", "stored", "")]
    )
    lines = str(report).splitlines()
    assert lines[:2] == [
        "500 unused, 13 problem, 1 stored.",
        "problem: a.csv, line 1: No film is called 1.",
    ]
    assert lines[11:] == [
        "problem: 3 more, for other reasons.",
        "unused: 0.doc: It is no film. The same for 499 more.",
    ]
