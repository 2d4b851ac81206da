from pathlib import Path
from typing import Literal

from pipeline import films
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from pipeline.pictures import encode_png
from pipeline.preprocess import Stages, recipe_named
from weldweb.cli.output import check_output_file
from weldweb.terminal import messages

MAX_MM_PER_PX = 100


def run(
    path: Path,
    output: Path,
    recipe_name: str,
    polarity: films.Polarity | Literal["auto"],
    mm_per_px: float | None,
) -> None:
    _, recipe = recipe_named(recipe_name)
    if mm_per_px is not None and not 0 < mm_per_px <= MAX_MM_PER_PX:
        raise InputError(f"A scale is above 0 and at most {MAX_MM_PER_PX} mm a pixel.")
    file = SourceFile.on_disk(path)
    if output.suffix.lower() != ".png":
        raise InputError(f"The output is a PNG, so {output} should end in .png.")
    check_output_file(output, [path])
    try:
        with file.open() as stream:
            decoded = films.decode(stream)
            frame_count = films.frame_count(stream)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if frame_count > 1:
        messages.print(f"{path} has {frame_count} frames. This is the first.")
    if polarity == "auto":
        inferred = films.infer_polarity(decoded)
        polarity = inferred.polarity
        messages.print(f"Polarity: {polarity} ({inferred.source}).")
    output.write_bytes(encode_png(Stages.of_file(decoded, polarity, mm_per_px).apply(recipe)))
