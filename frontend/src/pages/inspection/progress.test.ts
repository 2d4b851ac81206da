import { expect, it } from "vitest";

import type { FilmRecord, WeldDetail } from "../../api/inspections";
import { cellOf, cellsIn } from "./filter";
import {
  needsOwnPosition,
  needsReading,
  replaceable,
  unplacedFilm,
  type WeldFilm,
} from "./progress";

function film(id: number, record: Partial<FilmRecord> = {}): WeldFilm {
  const usual = { id, position: "", shot: "original", result: "open", replaced_by: null };
  return {
    film: { id },
    model: null,
    open_count: 0,
    record: { ...usual, quality_faults: [], is_read: false, ...record },
  } as unknown as WeldFilm;
}

function signed(decision: string, added_film_ids: number[]) {
  return { latest: { decision }, added_film_ids } as WeldDetail;
}

it("asks for no reading of a film that is replaced or too poor", () => {
  const films = [film(1), film(2, { replaced_by: "b" }), film(3, { quality_faults: ["Fogged."] })];
  expect(films.map(needsReading)).toEqual([true, false, false]);
  expect(needsReading({ ...film(1, { is_read: true }), open_count: 1 })).toBe(true);
});

it("offers the film that failed as the one to replace", () => {
  const films = [film(1, { replaced_by: "b" }), film(2, { result: "rejected" }), film(3), film(4)];
  expect(replaceable(films, films[3]!).map(({ record }) => record.id)).toEqual([2, 3]);
});

it("wants a position only where films could be mixed up", () => {
  const [old, repair] = [film(1), film(3)];
  expect(needsOwnPosition([old, repair], old.record, 3)).toBe(false);
  expect(needsOwnPosition([old, film(2), repair], old.record, 3)).toBe(true);
  expect(needsOwnPosition([old, film(2, { position: "1-2" }), repair], old.record, 3)).toBe(false);
});

it("asks about a film that came after a rejection, until it has its place", () => {
  const old = film(1, { position: "0-1" });
  const asked = (decision: string, record = {}) =>
    unplacedFilm(signed(decision, [2]), [old, film(2, record)])?.film.id;
  expect([asked("rejected"), asked("retake", { position: "0-1" })]).toEqual([2, 2]);
  expect(asked("accepted")).toBeUndefined();
  expect(asked("rejected", { position: "0-1", shot: "R1" })).toBeUndefined();
  expect(asked("rejected", { position: "1-2" })).toBeUndefined();
});

it("takes only cells from the address, whatever their headings", () => {
  const cells = (text: string) => cellsIn(new URLSearchParams({ cells: text }));
  expect(cells('{"Welder": "Kim"}')).toEqual({ Welder: "Kim" });
  expect(["{", "[]", "null", '{"a": {}}'].map(cells)).toEqual([{}, {}, {}, {}]);
  expect(cellOf({}, "constructor")).toBe("");
});
