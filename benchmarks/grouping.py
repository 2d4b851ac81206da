"""Whether a split leaks when a YOLO dataset's films arrive in one flat folder with no weld list.

python -m benchmarks.grouping steel-pipe gdxray

Each folder's welds.csv is the truth, and is hidden from the import.
"""

import argparse
import csv
import shutil
import tempfile
from pathlib import Path

import yaml

from benchmarks.server import running_server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    print("| Set | Welds | Groups found | Films by split | Test films of a training weld |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, running_server(Path(scratch)) as server:
        for folder in parser.parse_args().folders:
            flat = Path(scratch, folder.name)
            flat.mkdir()
            for file in [*folder.glob("images/*/*"), *folder.glob("labels/*/*")]:
                shutil.copyfile(file, flat / file.name)
            names = yaml.safe_load((folder / "data.yaml").read_text())["names"]
            (flat / "classes.txt").write_text("\n".join(names.values()))
            with (folder / "welds.csv").open(newline="") as table:
                weld_of = {row["file"]: row["weld"] for row in csv.DictReader(table)}

            project = server.new_project(folder.name)
            server.server.installation.run("import", flat, "--project", folder.name)
            snapshot = server.call("POST", f"projects/{project}/snapshots", {})
            films = server.call("GET", f"snapshots/{snapshot['id']}/films?page_size=500")["results"]
            trained = {weld_of[film["name"]] for film in films if film["split"] == "train"}
            leaks = [weld_of[film["name"]] in trained for film in films if film["split"] == "test"]
            sizes = "/".join(str(own["films"]) for own in snapshot["splits"].values())
            groups = {film["weld"] for film in films}
            print(
                f"| {folder.name} | {len(set(weld_of.values()))} | {len(groups)} "
                f"| {sizes} | {sum(leaks)} of {len(leaks)} |"
            )


if __name__ == "__main__":
    main()
