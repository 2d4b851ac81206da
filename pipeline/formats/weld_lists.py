"""A weld list as a register of welds, with every one of its columns."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.formats.columns import Choices, understand
from pipeline.formats.dataset import Dataset, LineError, Note
from pipeline.formats.film_lists import read_details
from pipeline.formats.finder import PICTURE_SUFFIXES
from pipeline.formats.numbers import NumberReader
from pipeline.formats.pacing import paced
from pipeline.formats.tables import Table, read_tables
from pipeline.formats.workbooks import Row
from pipeline.text import fold, storable

MAX_COLUMNS = 100
MAX_HEADING_LENGTH = 100
MAX_CELL_LENGTH = 1000
MAX_WELDS = 100_000
ID_HEADING = "Weld id"
OWN_HEADING = " (weldweb)"
"""Ends the headings of what an exported register works out."""

OF_FILMS = ("file", "folder", "split", "mm_per_px", "polarity", "not_for_training", "inferred_weld")
POSITION = re.compile(r"(film )?(position|pos|location|interval)|view")
SHOT = re.compile(r"(film )?shot")
# In most weld lists, "Position" is the one that it was welded in.
WELDING_POSITION = re.compile(r"p[a-k]|[hjk]-?l0?45|[1-6][gf]r?|flat|horizontal|vertical|overhead")
TOTAL = re.compile(r"(grand |sub ?)?totals?\b.*")


class ListedFilm(NamedTuple):
    name: str
    position: str
    shot: str
    path: PurePosixPath
    line: int


@dataclass
class ListedWeld:
    name: str
    path: PurePosixPath
    line: int
    cells: dict[str, str] = field(default_factory=dict)
    films: list[ListedFilm] = field(default_factory=list)


@dataclass
class WeldList:
    welds: dict[str, ListedWeld] = field(default_factory=dict)
    """By their folded ids."""
    headings: list[str] = field(default_factory=list)
    paths: set[PurePosixPath] = field(default_factory=set)
    """Of the files that list welds."""
    naming_films: set[PurePosixPath] = field(default_factory=set)
    """Of those among them that list films too."""
    problems: list[Note] = field(default_factory=list)
    unused: list[Note] = field(default_factory=list)


def read_weld_lists(dataset: Dataset, choices: Choices) -> WeldList:
    """Reads its tables again. It has noted already those that are no tables at all."""
    listed, doubtful = WeldList(), set[str]()
    stems = {fold(path.stem) for path in dataset.details}
    for file in dataset.table_files:
        hidden = set[str]()
        try:
            tables = read_tables(file, choices, hidden)
        except InputError:
            continue
        for table in tables:
            try:
                _TableReader(listed, doubtful, file.path, table, choices, stems).read()
            except InputError as error:
                listed.problems.append(Note.of(file.path, error, "The register got none of it."))
        if file.path in listed.paths:
            listed.unused += [Note(file.path, f"Unused: {each}.") for each in sorted(hidden)]
    listed.welds = {key: weld for key, weld in listed.welds.items() if key not in doubtful}
    return listed


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", storable(text)).split())


class _TableReader:
    def __init__(
        self,
        listed: WeldList,
        doubtful: set[str],
        path: PurePosixPath,
        table: Table,
        choices: Choices,
        film_stems: set[str],
    ) -> None:
        self._listed, self._doubtful, self._path, self._table = listed, doubtful, path, table
        self._claims = understand(table.header.cells, choices)
        self._headings = [one_line(each)[:MAX_HEADING_LENGTH] for each in table.header.cells]
        # "Film" may as well be the make of film, and "Name" the welder's.
        files = [at for at in self._claims.get("file", []) if self._names_files(at, film_stems)]
        self._file = next(iter(files), None)
        self._shot = self._of_films(SHOT)
        self._position = self._of_films(POSITION)

    def _cells(self, at: int) -> list[str]:
        return [cell for row in self._table.rows if (cell := _cell(row, at))]

    def _names_files(self, at: int, film_stems: set[str]) -> bool:
        return fold(self._headings[at]).startswith(("file", "image", "path")) or any(
            cell in film_stems or cell.endswith(tuple(PICTURE_SUFFIXES))
            for cell in map(fold, self._cells(at))
        )

    def _of_films(self, heading: re.Pattern[str]) -> int | None:
        fitting = (
            at
            for at, own in enumerate(self._headings)
            if self._file is not None
            and heading.fullmatch(fold(own).replace("_", " ").rstrip("."))
            and not any(WELDING_POSITION.fullmatch(fold(cell)) for cell in self._cells(at))
        )
        return next(fitting, None)

    def read(self) -> None:
        ids = self._claims.get("weld", [])
        is_of_boxes = any(self._claims.keys() >= {"file", "class", x} for x in ("xmin", "x_centre"))
        if not ids and self._file is None:
            sheet = f"The sheet {self._table.worksheet!r}" if self._table.worksheet else "It"
            message = f"{sheet} has no column of weld ids. If it is a weld list, say which it is."
            self._listed.unused.append(Note(self._path, message))
        if not ids or is_of_boxes:
            return
        self._listed.paths.add(self._path)
        if self._file is not None:
            self._listed.naming_films.add(self._path)
        id_at = self._id_column(ids)
        kept = self._kept_columns(id_at)
        values: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        welds: dict[str, ListedWeld] = {}
        for row in paced(self._table.rows):
            cells = {name: cell for at, name in kept.items() if (cell := _cell(row, at))}
            try:
                name = self._weld_id(row, id_at, cells)
            except InputError as error:
                self._listed.problems.append(Note(self._path, str(error), row.line))
                continue
            if name is None:
                continue
            weld = welds.setdefault(fold(name), ListedWeld(name, self._path, row.line))
            for heading, cell in cells.items():
                values[fold(name)][heading].setdefault(fold(cell), cell)
            if file := _cell(row, self._file):
                details = _cell(row, self._position), _cell(row, self._shot)
                weld.films.append(ListedFilm(file, *details, self._path, row.line))
        if len(self._listed.welds.keys() | welds.keys()) > MAX_WELDS:
            raise InputError(f"It has more than the limit of {MAX_WELDS:,} welds.")
        self._listed.headings += [n for n in kept.values() if n not in self._listed.headings]
        for key, weld in paced(welds.items()):
            self._add(key, weld, values[key])

    def _id_column(self, claims: list[int]) -> int:
        if len(claims) > 1 and self._headings[claims[0]] != ID_HEADING:
            both = " and ".join(repr(self._headings[at]) for at in claims[:2])
            raise LineError(
                self._table.header.line,
                f"Both {both} could be the weld column. Say which it is, in the preview.",
            )
        return claims[0]

    def _kept_columns(self, id_at: int) -> dict[int, str]:
        """Each with a heading of its own, spelt as in the lists before."""
        of_films = [at for name in OF_FILMS for at in self._claims.get(name, [])]
        used = {id_at, self._shot, self._position, *(of_films if self._file is not None else [])}
        if len(self._headings) > 2 * MAX_COLUMNS:
            raise InputError(f"The register has room for {MAX_COLUMNS} columns.")
        spellings = {fold(name): name for name in self._listed.headings}
        kept: dict[int, str] = {}
        for at, heading in enumerate(self._headings):
            is_blank = heading == f"column {at + 1}" and not self._cells(at)
            if not (at in used or is_blank or heading.endswith(OWN_HEADING)):
                name = spellings.setdefault(fold(heading), heading)
                kept[at] = f"{name[:90]} ({at + 1})" if name in kept.values() else name
        return kept

    def _weld_id(self, row: Row, at: int, cells: dict[str, str]) -> str | None:
        """None for a row that is about no weld."""
        written = row.cells[at] if at < len(row.cells) else ""
        if TOTAL.fullmatch(fold(written or next(iter(cells.values()), ""))):
            return None
        details, faults = read_details({"weld": written}, NumberReader([]))
        # The reader of datasets says so of a list that names films.
        if "weld" not in details and (self._file is not None or not (written or cells)):
            return None
        if "weld" not in details:
            raise faults[0] if faults else InputError("The row has no weld id, so it is left out.")
        if too_long := [name for name, cell in cells.items() if len(cell) > MAX_CELL_LENGTH]:
            raise InputError(
                f"Its {too_long[0]} is over {MAX_CELL_LENGTH:,} characters, so it is left out."
            )
        return details["weld"]

    def _add(self, key: str, weld: ListedWeld, values: dict[str, dict[str, str]]) -> None:
        """The films of one weld may differ, as in their density. Two rows for a weld may not."""
        known = self._listed.welds.setdefault(key, weld)
        if known is not weld:
            known.films += weld.films
        for heading, own in values.items():
            cell = ", ".join(own.values())[:MAX_CELL_LENGTH]
            earlier = known.cells.setdefault(heading, cell)
            if fold(earlier) != fold(cell) or (len(own) > 1 and self._file is None):
                both = " and ".join(list(own.values())[:2] if len(own) > 1 else [earlier, cell])
                message = (
                    f"Weld {weld.name} is listed more than once, with the {heading} {both}. "
                    "It is left out of the register. Give each weld an id of its own."
                )
                self._listed.problems.append(Note(self._path, message, weld.line))
                self._doubtful.add(key)
                return


def _cell(row: Row, at: int | None) -> str:
    return one_line(row.cells[at]) if at is not None and at < len(row.cells) else ""
