import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { snapshotFilmsQuery } from "../../api/snapshots";
import type { Snapshot } from "../../api/types";
import { plural } from "../../ui/format";
import { Panel } from "../../ui/Page";
import { Paged } from "../../ui/Paged";
import { useUrlState } from "../../ui/useUrlState";
import { presetName, studyTitle } from "../../features/studies/plan";
import styles from "../../features/leaderboard/Leaderboard.module.css";
import type { Row } from "../../features/leaderboard/ranking";

const FILMS_A_PAGE = 24;

export function TestFilms({ snapshot, rows }: { snapshot: Snapshot; rows: Row[] }) {
  const { params, page, update } = useUrlState();
  const titleByStudy = new Map(
    rows.map((row) => [row.study, `${studyTitle(row.study, row.study_name)} · ${presetName(row)}`]),
  );
  const chosen = Number(params.get("study"));
  const study = titleByStudy.has(chosen) ? chosen : rows[0]?.study;
  const query = { split: "test", page, page_size: FILMS_A_PAGE } as const;
  const films = useQuery({
    ...snapshotFilmsQuery(snapshot.id, query),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel
      title="Predictions on the test films"
      summary="Open a film to see what each recipe's detector found, side by side."
      actions={
        titleByStudy.size > 1 && (
          <select
            aria-label="Study whose predictions are shown"
            value={study}
            onChange={({ target }) =>
              update({ snapshot: snapshot.id, study: target.value }, { replace: true })
            }
          >
            {[...titleByStudy].map(([id, title]) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        )
      }
    >
      <Paged query={films} pageSize={FILMS_A_PAGE} empty={<p className="muted">There are none.</p>}>
        {(items) => (
          <ul className={styles.films}>
            {items.map((film) => (
              <li key={film.film_id}>
                <Link
                  to={`../films/${film.film_id}/compare?study=${study}&snapshot=${snapshot.id}`}
                  title={film.name}
                >
                  <span className="truncate">{film.name}</span>
                  <span className="truncate muted small">
                    {plural(film.label_count, "label")} · weld {film.weld}
                  </span>
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Panel>
  );
}
