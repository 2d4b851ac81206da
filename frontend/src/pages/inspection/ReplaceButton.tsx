import { type ReactNode, useState } from "react";

import { recordFilm, useInspectionRefresh, type WeldDetail } from "../../api/inspections";
import { FILM_RESULTS } from "../../features/inspection/words";
import type { ButtonVariant } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { needsOwnPosition, replaceable, type WeldFilm } from "./progress";

export interface FilmOfWeld {
  weld: WeldDetail;
  films: WeldFilm[];
  film: WeldFilm;
}

/** Makes a film the next shot of another's position. */
export function ReplaceButton(props: FilmOfWeld & { variant: ButtonVariant; children: ReactNode }) {
  if (replaceable(props.films, props.film).length === 0) return null;
  return (
    <DialogButton
      variant={props.variant}
      dialog={(close) => <ReplaceDialog {...props} onClose={close} />}
    >
      {props.children}
    </DialogButton>
  );
}

function ReplaceDialog({ onClose, ...props }: FilmOfWeld & { onClose: () => void }) {
  const [{ weld, films, film }] = useState(props);
  const refresh = useInspectionRefresh();
  const candidates = replaceable(films, film);
  const [old, setOld] = useState(candidates[0]!);
  const { result, position } = old.record;
  const isRepair =
    result === "rejected" || (result !== "retake" && weld.latest?.decision === "rejected");
  const needsPosition = needsOwnPosition(films, old.record, film.film.id);

  const replace = async (value: FormValues) => {
    const own = needsPosition ? value("position").trim() : position;
    if (needsPosition && films.some(({ record }) => record.position === own)) {
      throw new Error("Another film has that position. Give these two one of their own.");
    }
    if (needsPosition) await recordFilm(old.film.id, { position: own });
    await recordFilm(film.film.id, { position: own, shot: value("shot") });
    await refresh();
  };
  return (
    <FormDialog
      title={`Which film does ${film.film.name} replace?`}
      submitLabel="Replace"
      onSubmit={replace}
      onClose={onClose}
    >
      {weld.latest && !weld.is_changed && (
        <Notice tone="warning">This weld is signed, and will need a new verdict.</Notice>
      )}
      <Field label="It replaces" hint="That film stays in the weld's history and in its report.">
        <select
          value={old.film.id}
          onChange={({ target }) => setOld(candidates[target.selectedIndex]!)}
        >
          {candidates.map(({ record }) => (
            <option key={record.id} value={record.id}>
              {[record.name, record.position, FILM_RESULTS[record.result].title.toLowerCase()]
                .filter(Boolean)
                .join(", ")}
            </option>
          ))}
        </select>
      </Field>
      <fieldset key={old.film.id}>
        <legend>It was shot</legend>
        <Choice
          type="radio"
          name="shot"
          value={old.next_repair}
          label="After a repair"
          aside={old.next_repair}
          defaultChecked={isRepair}
        />
        <Choice
          type="radio"
          name="shot"
          value={old.next_retake}
          label="As a retake, with no repair"
          aside={old.next_retake}
          defaultChecked={!isRepair}
        />
      </fieldset>
      {needsPosition && (
        <Field label="Position of both" hint="Such as 0-1. It tells them from the other films.">
          <input name="position" maxLength={60} required />
        </Field>
      )}
    </FormDialog>
  );
}
