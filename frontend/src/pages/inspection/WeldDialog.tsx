import { Plus } from "lucide-react";
import { useState } from "react";

import { addWeld, changeWeld, useInspectionRefresh, type Weld } from "../../api/inspections";
import { useProject } from "../../api/project";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { cellOf } from "./filter";
import styles from "./Inspection.module.css";

interface WeldDialogProps {
  /** Left out to add one. */
  weld?: Weld;
  columns: string[];
  onAdded?: (weld: Weld) => void;
  onClose: () => void;
}

/** A weld's row of the register. */
export function WeldDialog({ onAdded, onClose, ...props }: WeldDialogProps) {
  const project = useProject();
  const refresh = useInspectionRefresh();
  // Only what differs from this is sent, so that a teammate's edits to other cells stay.
  const [{ weld, columns }] = useState(props);
  const [newColumns, setNewColumns] = useState<string[]>([]);
  const shownName = weld && !weld.is_lone_film ? weld.name : "";
  const shown = (column: string) => cellOf(weld?.columns ?? {}, column);

  const save = async (value: FormValues) => {
    const name = value("name").trim();
    const edited = columns
      .map((column, index) => [column, value(`cell ${index}`)] as const)
      .filter(([column, cell]) => cell !== shown(column));
    const added = newColumns
      .map((key) => [value(`${key} heading`), value(key)] as const)
      .filter(([heading, cell]) => heading || cell);
    if (added.some(([heading, cell]) => !heading.trim() || !cell.trim())) {
      throw new Error("A new column needs both a heading and a value.");
    }
    const cells = Object.fromEntries([...edited, ...added]);
    const saved = await (weld
      ? changeWeld(weld.id, { name: name === shownName ? undefined : name, columns: cells })
      : addWeld(project.id, { name, columns: cells }));
    await refresh();
    onAdded?.(saved);
  };
  return (
    <FormDialog
      title={weld ? `Edit weld ${weld.name}` : "Add a weld"}
      submitLabel={weld ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      {weld?.latest && !weld.is_changed && (
        <Notice tone="warning">
          This weld is signed. If you change its id or a cell that is filled, it needs a new
          verdict.
        </Notice>
      )}
      <Field label="Weld id">
        <input
          name="name"
          defaultValue={shownName}
          maxLength={200}
          required={!weld?.is_lone_film}
        />
      </Field>
      <div className={styles.pairs}>
        {columns.map((column, index) => (
          <Field key={column} label={column}>
            <input name={`cell ${index}`} defaultValue={shown(column)} maxLength={1000} />
          </Field>
        ))}
      </div>
      {newColumns.map((key) => (
        <div key={key} className={styles.pairs}>
          <Field label="New column">
            <input name={`${key} heading`} maxLength={100} autoFocus />
          </Field>
          <Field label="Its value">
            <input name={key} maxLength={1000} />
          </Field>
        </div>
      ))}
      <div>
        <Button
          variant="quiet"
          onClick={() => setNewColumns([...newColumns, `new ${newColumns.length}`])}
        >
          <Plus /> Add a column
        </Button>
      </div>
    </FormDialog>
  );
}
