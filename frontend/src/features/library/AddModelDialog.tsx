import { useState } from "react";

import { LIBRARY_KEY, type LibraryModel, uploadModel, useRecipeChoices } from "../../api/library";
import { useRefresh } from "../../api/useRefresh";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import styles from "./Library.module.css";

const STATED = ["recipe", "scale", "tile_px", "mm_per_px", "bead_crop", "inverted"];

interface AddModelDialogProps {
  /** Its saved recipes are offered too. */
  projectId?: number;
  onAdded?: (model: LibraryModel) => void;
  onClose: () => void;
}

export function AddModelDialog({ projectId, onAdded, onClose }: AddModelDialogProps) {
  const refresh = useRefresh(LIBRARY_KEY);
  const recipes = useRecipeChoices(projectId).data ?? [];
  const [file, setFile] = useState<File>();
  const [name, setName] = useState<string>();
  const add = async (value: FormValues) => {
    const fields = Object.fromEntries(["name", ...STATED].map((key) => [key, value(key)]));
    const model = await uploadModel(file!, { ...fields, project: String(projectId ?? "") });
    await refresh();
    onAdded?.(model);
  };
  return (
    <FormDialog title="Add a model" submitLabel="Add it" onSubmit={add} onClose={onClose}>
      <Field
        label="ONNX file"
        hint="An Ultralytics detection export, or a run from weldweb. Checking it takes a few seconds."
      >
        <input
          type="file"
          accept=".onnx"
          required
          onChange={({ target }) => setFile(target.files?.[0])}
        />
      </Field>
      <Field label="Name" hint="Every account here can see and use the model.">
        <input
          name="name"
          required
          maxLength={100}
          value={name ?? file?.name.replace(/\.onnx$/i, "") ?? ""}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <details>
        <summary>How it was trained</summary>
        <div className="stack">
          <p className="muted small">
            Only for Ultralytics exports. With nothing stated, the model sees each film whole, as
            its file has it.
          </p>
          <Field label="Recipe" hint="For weldweb's plain exports, choose raw.">
            <select name="recipe">
              <option value="">None: the files as they are</option>
              {recipes.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
          <div className="stack tight">
            <div className={styles.numbers}>
              <Field label="Scale">
                <input name="scale" type="number" min={0} step="any" />
              </Field>
              <Field label="Tile, px">
                <input name="tile_px" type="number" min={0} />
              </Field>
              <Field label="Films' mm/px">
                <input name="mm_per_px" type="number" min={0} step="any" />
              </Field>
            </div>
            <p className="muted small">With any of these, films are searched in tiles.</p>
          </div>
          <div>
            <Choice type="checkbox" name="bead_crop" label="On weld regions only" />
            <Choice type="checkbox" name="inverted" label="On pictures in which pores are bright" />
          </div>
        </div>
      </details>
    </FormDialog>
  );
}
