"""The classic detector's candidates and scores, with flattening and with the paper's plain Otsu.

python -m benchmarks.classic --film gdxray --inverted steel-pipe --simulated
"""

import argparse
import time
from statistics import fmean

from benchmarks.datasets import FilmSet, add_set_options, chosen_sets
from pipeline.detect import classic
from pipeline.errors import InputError
from pipeline.metrics import score

FOUR_TYPES = {
    "slag": ["slag"],
    "porosity": ["pore", "clustered_porosity"],
    "transverse crack": ["transverse_crack"],
    "longitudinal crack": ["longitudinal_crack"],
}


def report(film_set: FilmSet, preset_name: str, seeds: int) -> None:
    names, given = film_set
    preset = classic.ClassicSettings(**classic.PRESETS[preset_name].settings)
    splits: dict[str, list[classic.LabelledFilm]] = {"train": [], "val": [], "test": []}
    seconds = dict.fromkeys(splits, 0.0)
    for stages, labels, split, _ in given:
        started = time.process_time()
        candidates = classic.SegmentedFilm(stages.film, preset.segmentation).candidates()
        seconds[split] += time.process_time() - started
        splits[split].append(classic.LabelledFilm(candidates, labels))
    print(f"  {preset_name}: {sum(seconds.values()) / len(given):.2f} CPU s a film")
    everything = [film for own in splits.values() for film in own]
    for title, own in (("all", everything), ("test", splits["test"])):
        count, candidates, labels, touched, outlined = classic.Coverage.of(own)
        print(
            f"    {title} films: {candidates / count:.0f} candidates a film; of {labels} labels, "
            f"{touched / labels:.1%} touched and {outlined / labels:.1%} outlined"
        )
    runs = []
    for seed in range(seeds):
        started = time.process_time()
        try:
            model, setting, grid = classic.train(
                splits["train"], splits["val"], len(names), preset, seed, lambda *_: None
            )
        except InputError as error:
            print(f"    {error}")
            return
        spent = time.process_time() - started + seconds["train"] + seconds["val"]
        runs.append(score(names, [(f.labels, model.detect(f.candidates)) for f in splits["test"]]))
        correlation = grid and grid.cells[grid.chosen].mean
        print(
            f"    seed {seed}: test mAP50 {runs[-1].map50:.3f} after {spent:.0f} CPU s; "
            f"{tuple(setting)}, validation correlation {correlation}"
        )
    for name, own in runs[0].classes.items() if runs else ():
        if own.labels:
            mean = fmean(run.classes[name].ap50 or 0 for run in runs)
            print(f"    {name}: test AP50 {mean:.3f} on {own.labels} labels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_set_options(parser)
    parser.add_argument("--presets", nargs="+", choices=classic.PRESETS, default=["quick", "paper"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for title, read in chosen_sets(options, FOUR_TYPES).items():
        given = read()
        print(title)
        for preset in options.presets:
            report(given, preset, options.seeds)


if __name__ == "__main__":
    main()
