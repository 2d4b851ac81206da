/** Where a weld's films stand, and what is to be done next. */
import type { FilmRecord, WeldDetail } from "../../api/inspections";

export type WeldFilm = WeldDetail["films"][number] & { record: FilmRecord };

export function filmsOf({ films, findings }: WeldDetail): WeldFilm[] {
  return films.map((each, index) => ({ ...each, record: findings.films[index]! }));
}

/** A film that is replaced, or too poor to use, need not be read. */
export function needsReading({ record, open_count, model, is_blind, indication_count }: WeldFilm) {
  if (record.replaced_by || record.quality_faults.length > 0) return false;
  const awaitsSearch = model !== null && !is_blind && indication_count === null;
  return !record.is_read || open_count > 0 || awaitsSearch;
}

/** The films that this one could replace, the likeliest first. */
export function replaceable(films: WeldFilm[], film: WeldFilm): WeldFilm[] {
  const hasFailed = ({ record }: WeldFilm) =>
    Number(["rejected", "retake"].includes(record.result));
  return films
    .filter((each) => each.film.id !== film.film.id && !each.record.replaced_by)
    .sort((a, b) => hasFailed(b) - hasFailed(a) || b.film.id - a.film.id);
}

/** Whether another film is the same shot of the same position, but for the one to replace it. */
export function needsOwnPosition(films: WeldFilm[], old: FilmRecord, newId: number): boolean {
  return films.some(
    ({ record: { id, position, shot } }) =>
      id !== old.id && id !== newId && position === old.position && shot === old.shot,
  );
}

/** A film that came after a rejection or a call for a retake, and has not been given its place. */
export function unplacedFilm(weld: WeldDetail, films: WeldFilm[]): WeldFilm | undefined {
  if (!weld.latest || weld.latest.decision === "accepted") return undefined;
  return films.find(({ record: { id, shot, position, replaced_by } }) => {
    const others = films.filter(({ film }) => film.id !== id);
    const isPlaced = position !== "" && others.every(({ record }) => record.position !== position);
    const isOriginal = shot === "original" && !replaced_by;
    return weld.added_film_ids.includes(id) && isOriginal && !isPlaced && others.length > 0;
  });
}
