import json

from weldweb.cli import evaluate


def test_mismatched_ids_score_nothing_and_the_hint_stays_out_of_the_json(tmp_path, capsys):
    label = {"image_id": 1, "category_id": 1, "bbox": [10, 10, 8, 8]}
    truth = {
        "images": [{"id": 1, "file_name": "0002.png"}, {"id": 2, "file_name": "0001.png"}],
        "categories": [{"id": 1, "name": "pore"}],
        "annotations": [label],
    }
    (tmp_path / "t.json").write_text(json.dumps(truth))
    (tmp_path / "p.json").write_text(json.dumps([label | {"image_id": 2, "score": 0.9}]))
    evaluate.run(tmp_path / "t.json", tmp_path / "p.json", as_json=True)
    printed = capsys.readouterr()
    assert json.loads(printed.out)["map50"] == 0
    assert "may not correspond" in printed.err
