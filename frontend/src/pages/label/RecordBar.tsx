import { ArrowLeftRight, Crosshair, X } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { flushSync } from "react-dom";

import type { FilmChange, FilmRecord } from "../../api/inspections";
import { WIRE_STANDARDS } from "../../features/inspection/words";
import { Button, IconButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import styles from "./Inspecting.module.css";
import type { Recording } from "./useInspection";

const MEASURES = [
  ["wire_required", "Wire required"],
  ["wire_seen", "Wire seen"],
  ["density", "Density, low"],
  ["highest_density", "Density, high"],
  ["snr", "Signal/noise"],
] as const;

interface RecordBarProps {
  record: FilmRecord;
  recording: Recording;
  canEdit: boolean;
}

/** An inspected film's place on its weld, its quality and its lead markers. */
export function RecordBar({ record, recording, canEdit }: RecordBarProps) {
  const { change, newMarker, setNewMarker } = recording;
  const { quality, markers } = record;
  const save = (fields: FilmChange) => change.mutateAsync(fields);
  const wires = `Its number by ${WIRE_STANDARDS[quality.wire_standard]}`;
  const titles = { wire_required: wires, wire_seen: `${wires}, or 0 if none is seen` };
  const covered = change.isPending ? change.variables.quality?.is_covered : undefined;
  return (
    <fieldset aria-label="Position and quality" className={styles.bar} disabled={!canEdit}>
      <SavedInput
        label="Position"
        title="On the weld, such as 0-1"
        maxLength={60}
        saved={record.position}
        onSave={(position) => save({ position })}
      />
      <SavedInput
        label="Shot"
        title="Such as original, retake, R1 or R1 retake"
        maxLength={20}
        saved={record.shot}
        onSave={(shot) => save({ shot: shot || "original" })}
      />
      {MEASURES.map(([name, label]) => (
        <SavedInput
          key={name}
          label={label}
          title={(titles as Record<string, string>)[name]}
          inputMode="decimal"
          saved={String(quality[name] ?? "")}
          onSave={async (text) => {
            const number = text === "" ? null : Number(text.replace(",", "."));
            // JSON would send what is no number as null, and so clear the field.
            const value = number === null || Number.isFinite(number) ? number : text;
            return save({ quality: { [name]: value } });
          }}
        />
      ))}
      <label>
        Coverage
        <select
          value={String((covered === undefined ? quality.is_covered : covered) ?? "")}
          onChange={({ target: { value } }) =>
            change.mutate({ quality: { is_covered: value === "" ? null : value === "true" } })
          }
        >
          <option value="">Not recorded</option>
          <option value="true">Covered</option>
          <option value="false">Not covered</option>
        </select>
      </label>
      <SavedInput
        label="Other fault"
        title="Any other reason why the film can't be used"
        className={styles.fault}
        maxLength={200}
        saved={quality.fault}
        onSave={(fault) => save({ quality: { fault } })}
      />
      <div role="group" aria-label="Lead markers" className={styles.markers}>
        {markers.map((marker, index) => (
          <Button
            key={index}
            aria-label={`Remove the marker at ${marker.mm} mm`}
            title="Remove this marker"
            onClick={() => change.mutate({ markers: markers.toSpliced(index, 1) })}
          >
            {marker.mm} mm <X />
          </Button>
        ))}
        {markers.length === 1 && (
          <IconButton
            label="Values grow leftwards or upwards"
            aria-pressed={record.is_reversed}
            onClick={() => change.mutate({ is_reversed: !record.is_reversed })}
          >
            <ArrowLeftRight />
          </IconButton>
        )}
        {markers.length < 2 && (
          <Button
            title="Shift+M"
            aria-pressed={newMarker !== null}
            onClick={() => setNewMarker(newMarker ? null : "choosing")}
          >
            <Crosshair /> Add a lead marker
          </Button>
        )}
      </div>
    </fieldset>
  );
}

export function MarkerDialog({ record, recording }: Omit<RecordBarProps, "canEdit">) {
  const { newMarker: at, setNewMarker, change } = recording;
  if (at === null || at === "choosing") return null;
  return (
    <FormDialog
      title="Lead marker"
      submitLabel="Add the marker"
      onSubmit={(value) =>
        change
          .mutateAsync({ markers: [...record.markers, { ...at, mm: Number(value("mm")) }] })
          .finally(change.reset)
      }
      onClose={() => setNewMarker(null)}
    >
      <Field label="Its place along the weld, in mm" hint="If the tape is in cm, a lead 10 is 100.">
        <input name="mm" type="number" step="any" required />
      </Field>
    </FormDialog>
  );
}

type SavedInputProps = ComponentProps<"input"> & {
  label: string;
  saved: string;
  onSave: (text: string) => Promise<unknown>;
};

/** Saves on leaving it. News of the film never replaces what is being typed, or was refused. */
function SavedInput({ label, saved, onSave, className, ...rest }: SavedInputProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [refused, setRefused] = useState<string | null>(null);
  const save = () => {
    if (typed === null || typed.trim() === saved) return setTyped(null);
    onSave(typed.trim()).then(
      () => setTyped((now) => (now === typed ? null : now)),
      () => setRefused(typed),
    );
  };
  return (
    <label className={className}>
      {label}
      <input
        {...rest}
        value={typed ?? saved}
        aria-invalid={typed !== null && typed === refused}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, currentTarget, nativeEvent }) => {
          if (nativeEvent.isComposing) return;
          if (key === "Escape") flushSync(() => setTyped(null));
          if (key === "Escape" || key === "Enter") currentTarget.blur();
        }}
        onBlur={save}
      />
    </label>
  );
}
