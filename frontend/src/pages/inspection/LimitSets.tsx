import { ArrowUp, Plus, Trash2, X } from "lucide-react";
import { type ComponentProps, useId } from "react";

import { useRegister } from "../../api/inspections";
import type { Schemas } from "../../api/types";
import { FIGURES } from "../../features/inspection/words";
import { Button, IconButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import styles from "./Inspection.module.css";

type Limits = Schemas["Limits"];
type Line = Schemas["NamedValue"];

export function LimitSets({
  sets,
  onChange,
}: {
  sets: Limits[];
  onChange: (sets: Limits[]) => void;
}) {
  const columns = useRegister().data?.columns ?? [];
  return (
    <>
      {sets.map((set, index) => {
        const edit = (changes: Partial<Limits>) =>
          onChange(sets.with(index, { ...set, ...changes }));
        const raise = () => onChange(sets.toSpliced(index - 1, 2, set, sets[index - 1]!));
        return (
          <fieldset key={index} aria-label={`Set ${index + 1}`} className={`stack ${styles.set}`}>
            <div className={styles.fields}>
              <Field label="Name">
                <input
                  value={set.name}
                  maxLength={100}
                  required
                  onChange={({ target }) => edit({ name: target.value })}
                />
              </Field>
              {FIGURES.map(({ name, title, unit }) => (
                <Field key={name} label={`${title} (${unit})`}>
                  <NumberInput number={set[name]} onNumber={(number) => edit({ [name]: number })} />
                </Field>
              ))}
            </div>
            <div className={styles.conditions}>
              <Lines
                legend={set.when?.length ? "For welds that have all of these" : "For every weld"}
                labels={["Column", "Value in the column", "Add a condition"]}
                suggestions={columns}
                lines={set.when ?? []}
                onChange={(when) => edit({ when })}
              />
              <IconButton label="Move this set up" disabled={index === 0} onClick={raise}>
                <ArrowUp />
              </IconButton>
              <IconButton
                label="Remove this set"
                onClick={() => onChange(sets.toSpliced(index, 1))}
              >
                <Trash2 />
              </IconButton>
            </div>
          </fieldset>
        );
      })}
      <div>
        <Button onClick={() => onChange([...sets, { name: "", when: [] }])}>
          <Plus /> Add a set of limits
        </Button>
      </div>
    </>
  );
}

interface LinesProps {
  legend: string;
  labels: [name: string, value: string, adding: string];
  suggestions: string[];
  lines: Line[];
  onChange: (lines: Line[]) => void;
}

/** A list of names with their values. */
export function Lines({ legend, labels, suggestions, lines, onChange }: LinesProps) {
  const listId = useId();
  return (
    <fieldset className="stack tight">
      <legend>{legend}</legend>
      <datalist id={listId}>
        {suggestions.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {lines.map((line, index) => (
        <div key={index} className="row">
          {(["name", "value"] as const).map((part, at) => (
            <input
              key={part}
              aria-label={labels[at]}
              placeholder={labels[at]}
              list={part === "name" ? listId : undefined}
              required={part === "name"}
              maxLength={part === "name" ? 100 : 1000}
              size={28}
              value={line[part]}
              onChange={({ target }) =>
                onChange(lines.with(index, { ...line, [part]: target.value }))
              }
            />
          ))}
          <IconButton label="Remove this line" onClick={() => onChange(lines.toSpliced(index, 1))}>
            <X />
          </IconButton>
        </div>
      ))}
      <div>
        <Button variant="quiet" onClick={() => onChange([...lines, { name: "", value: "" }])}>
          <Plus /> {labels[2]}
        </Button>
      </div>
    </fieldset>
  );
}

type NumberInputProps = ComponentProps<"input"> & {
  number?: number | null;
  onNumber: (number: number | null) => void;
};

export function NumberInput({ number, onNumber, ...rest }: NumberInputProps) {
  return (
    <input
      type="number"
      min={0}
      step="any"
      placeholder="No limit"
      value={number ?? ""}
      onChange={({ target }) => onNumber(target.value === "" ? null : target.valueAsNumber)}
      {...rest}
    />
  );
}
