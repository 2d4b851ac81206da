import { useQueryClient } from "@tanstack/react-query";
import { useId, useState } from "react";

import { api, unwrap } from "../../api/client";
import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { LabelStore } from "../../editor/labelStore";
import { ErrorNotice } from "../../ui/Notice";
import { filmQuery } from "../../viewer/filmQueries";
import styles from "./Label.module.css";
import { PolarityDialog } from "./PolarityDialog";

const SPLITS = { train: "Training", val: "Validation", test: "Test" };

interface FilmDetailsProps {
  film: Film;
  store: LabelStore;
  canEdit: boolean;
  onEditRegion?: () => void;
}

export function FilmDetails({ film, store, canEdit, onEditRegion }: FilmDetailsProps) {
  const weldId = useId();
  const queryClient = useQueryClient();
  const [isFlipping, setFlipping] = useState(false);
  const setWeld = useAction({
    mutationFn: (weld: string) =>
      unwrap(api.PATCH("/api/films/{id}", { params: { path: { id: film.id } }, body: { weld } })),
    onSuccess: (changed) => queryClient.setQueryData(filmQuery(film.id).queryKey, changed),
  });

  return (
    <section className={styles.details}>
      <dl>
        <dt>
          <label htmlFor={weldId}>Weld</label>
        </dt>
        <dd>
          <input
            key={film.weld}
            id={weldId}
            title="Films of one weld are never split between training and test"
            defaultValue={film.weld}
            placeholder="No id"
            readOnly={!canEdit}
            aria-invalid={setWeld.isError}
            onKeyDown={({ key, currentTarget }) => {
              if (key === "Escape") currentTarget.value = film.weld;
              if (key === "Escape" || key === "Enter") currentTarget.blur();
            }}
            onBlur={({ target }) =>
              target.value.trim() === film.weld
                ? setWeld.reset()
                : setWeld.mutate(target.value.trim())
            }
          />
        </dd>
        <dt>Polarity</dt>
        <dd>
          <span title="Every film is shown with less metal darker, however it was stored">
            {film.polarity === "film" ? "Film" : "Inverted"}
          </span>
          {canEdit && (
            <button type="button" aria-label="Flip the polarity" onClick={() => setFlipping(true)}>
              Flip…
            </button>
          )}
        </dd>
        <dt>Region</dt>
        <dd>
          {film.region ? (film.region_edited ? "Edited" : "Found") : "Whole film"}
          {onEditRegion && (
            <button
              type="button"
              aria-label="Edit the weld region"
              title="Edit the weld region (W)"
              onClick={onEditRegion}
            >
              Edit
            </button>
          )}
        </dd>
        <dt>Size</dt>
        <dd>
          {film.width} × {film.height} px, {film.bit_depth} bit
        </dd>
        {film.mm_per_px && (
          <>
            <dt>Scale</dt>
            <dd>{Number(film.mm_per_px.toPrecision(3))} mm/px</dd>
          </>
        )}
        {film.split && (
          <>
            <dt>Split</dt>
            <dd>{SPLITS[film.split]}</dd>
          </>
        )}
      </dl>
      <ErrorNotice error={setWeld.error} />
      {isFlipping && (
        <PolarityDialog film={film} store={store} onClose={() => setFlipping(false)} />
      )}
    </section>
  );
}
