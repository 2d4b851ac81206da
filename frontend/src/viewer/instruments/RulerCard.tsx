import { useQueryClient } from "@tanstack/react-query";

import { hasRole, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { SignedNotice } from "../../features/inspection/SignedNotice";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { changeFilm, filmQuery } from "../../api/films";
import { lengthOf, type Line } from "../geometry";
import { formatLength } from "./length";
import type { Picture } from "../rendering/pyramid";
import styles from "../Room.module.css";
import { rangeOf, Trace } from "./Trace";
import { pointsAlong, useTrueValues } from "./trueValues";
import { useObserved } from "../../ui/useObserved";
import { useShownChannels } from "../useShownChannels";
import type { View } from "../view";

/** The ruler's length, the values along it, and the way to set the film's scale by it. */
export function RulerCard({ view, film }: { view: View; film: Film }) {
  const canCalibrate = hasRole(useProject(), "labeller") && film.snapshot === undefined;
  const line = useObserved(view.stroke);
  const shown = useShownChannels(view);
  const lengthPx = line ? lengthOf(line) : 0;
  if (!line || lengthPx === 0) {
    return (
      <p className={styles.card}>Drag a line to measure it. Shift keeps it level or upright.</p>
    );
  }
  return (
    <section className={styles.card} aria-label="Ruler">
      <header>
        <h3>{formatLength(lengthPx, film)}</h3>
        {canCalibrate && (
          <DialogButton
            variant="quiet"
            dialog={(onClose) => <ScaleDialog {...{ film, lengthPx, onClose }} />}
          >
            Set the scale…
          </DialogButton>
        )}
      </header>
      {shown.map((each) => (
        <LineProfile key={each.title} {...each} line={line} />
      ))}
    </section>
  );
}

function LineProfile(props: { title: string; picture: Picture; channel: number; line: Line }) {
  const values = useTrueValues(props.picture, pointsAlong(props.line))?.[props.channel];
  const range = rangeOf(values ?? []);
  return (
    <Trace label={`Profile of ${props.title}`} values={values ?? []} range={range}>
      <span className="truncate">{props.title}</span>
      <span>{values ? range.join(" to ") : "…"}</span>
    </Trace>
  );
}

function ScaleDialog({
  film,
  lengthPx,
  onClose,
}: {
  film: Film;
  lengthPx: number;
  onClose: () => void;
}) {
  const queryClient = useQueryClient();
  const save = async (lengthMm: number) => {
    const body = { mm_per_px: lengthMm / lengthPx };
    const changed = await changeFilm(film.id, body);
    queryClient.setQueryData(filmQuery(film.id).queryKey, changed);
  };
  const present = film.mm_per_px
    ? `By the present scale it is ${formatLength(lengthPx, film)}.`
    : "The film has no scale yet.";
  return (
    <FormDialog
      title="Set the film's scale"
      submitLabel="Set the scale"
      onSubmit={(value) => save(Number(value("length")))}
      onClose={onClose}
    >
      <SignedNotice films={[film]} />
      <Field
        label="True length of the line, in mm"
        hint={`The line is ${formatLength(lengthPx, null)} long. ${present} A longer line gives a truer scale.`}
      >
        <input name="length" type="number" min={0.001} step="any" required />
      </Field>
    </FormDialog>
  );
}
