"""The table in which exports give each class's polarity and ISO number."""

from pipeline.errors import InputError
from pipeline.formats.dataset import ClassDetails, LineError
from pipeline.formats.sources import SourceFile
from pipeline.formats.tables import read_tables
from pipeline.text import fold, is_one_line

FILE_NAME = "class-details.csv"
HEADER = ["class", "polarity", "iso_number"]
MAX_ISO_LENGTH = 10


def is_class_details(file: SourceFile) -> bool:
    return fold(file.path.name) == FILE_NAME


def read_class_details(file: SourceFile) -> dict[str, ClassDetails]:
    tables = read_tables(file, dict.fromkeys(HEADER), set())
    if not tables or [fold(cell) for cell in tables[0].header.cells] != HEADER:
        raise InputError(f"Its columns must be {', '.join(HEADER)}.")
    classes: dict[str, ClassDetails] = {}
    for line, cells in tables[0].rows:
        name, polarity, iso_number, *_ = [*cells, "", ""]
        if fold(polarity) not in ("black", "white", "unknown", ""):
            raise LineError(line, "A class's polarity is black, white or unknown.")
        if len(iso_number) > MAX_ISO_LENGTH or not is_one_line(iso_number):
            raise LineError(line, f"An ISO number has at most {MAX_ISO_LENGTH} characters.")
        details = classes[name] = ClassDetails()
        if fold(polarity) in ("black", "white"):
            details["polarity"] = fold(polarity)
        if iso_number:
            details["iso_number"] = iso_number
    return classes
