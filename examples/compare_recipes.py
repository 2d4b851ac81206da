"""Uploads a folder of labelled films, trains a detector on each recipe, and prints which is best.

    export WELDWEB_URL=http://127.0.0.1:8000 WELDWEB_TOKEN=ww_...
    python examples/compare_recipes.py films/ --project "Hull 7"

Running it again uploads nothing twice, and starts another study.
"""

import argparse
import sys

from weldweb.client import Client, Row, WeldwebError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="films and their labels, in any format that weldweb reads")
    parser.add_argument("--project", required=True, help="made if you have none of this name")
    parser.add_argument("--detector", default="yolo")
    parser.add_argument("--preset", default="quick")
    parser.add_argument("--recipes", nargs="+", default=["raw", "typical"])
    arguments = parser.parse_args()

    project = Client().create_project(arguments.project, exist_ok=True)
    project.upload(arguments.folder)

    read_films = project.films(is_read=True)
    box_count = sum(len(film.labels().boxes) for film in read_films)
    print(f"{len(read_films)} read films, with {box_count} boxes.")

    study = project.start_study(
        arguments.preset, detector=arguments.detector, recipes=arguments.recipes
    )
    study.wait()

    # The rows are ranked on validation films. Test films are only for reporting.
    for row in study.leaderboard():
        print(f"{row['recipe']}: validation {map50(row, 'val')}, test {map50(row, 'test')}")
    for pair in study.differences():
        print(f"{pair['recipe']} against {pair['against']}: {pair['comparison']}")


def map50(row: Row, split: str) -> str:
    """With its 95% interval, if the split has enough welds for one."""
    value, low, high = (row[f"{split}_map50{end}"] for end in ("", "_low", "_high"))
    if value is None:
        return "has no labels"
    return f"mAP50 {value:.3f}" + ("" if low is None else f" ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    try:
        main()
    except WeldwebError as error:
        sys.exit(str(error))
