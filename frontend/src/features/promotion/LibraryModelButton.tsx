import { useQuery } from "@tanstack/react-query";
import { Library, Upload } from "lucide-react";
import { useState } from "react";

import { type ClassIds, libraryQuery, mappingQuery, saveMapping } from "../../api/library";
import { hasRole, projectKey, useProject } from "../../api/project";
import {
  promoteRun,
  promoteUnmeasured,
  usePromotableRuns,
  usePromoted,
} from "../../api/promotions";
import { useRefresh } from "../../api/useRefresh";
import { Button } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Loading } from "../../ui/States";
import { AddModelDialog } from "../library/AddModelDialog";
import { ClassMapping } from "../library/ClassMapping";
import styles from "../library/Library.module.css";
import { RateField, rateIn } from "./RateField";

const USUAL_THRESHOLD = 0.25;
/** In place of a run's id. */
const BY_HAND = 0;

export function LibraryModelButton() {
  if (!hasRole(useProject(), "reviewer")) return null;
  return (
    <DialogButton dialog={(close) => <LibraryModelDialog onClose={close} />}>
      <Library /> Use a library model
    </DialogButton>
  );
}

/** Puts a model of the library to use. It starts from the one in use, if that is one. */
export function LibraryModelDialog({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const promoted = usePromoted();
  const refresh = useRefresh(projectKey(project.id));
  const library = useQuery(libraryQuery());
  const models = library.data?.results ?? [];
  const [chosenId, setChosenId] = useState(promoted?.library_model);
  const [isAdding, setIsAdding] = useState(false);
  const model = models.find(({ id }) => id === chosenId) ?? models[0];

  const scores = (usePromotableRuns().data ?? []).filter((s) => s.library_model === model?.id);
  const [chosenRun, setChosenRun] = useState<number>();
  const scored = scores.find(({ run }) => run === chosenRun) ?? scores[0];
  const runId = chosenRun === BY_HAND ? undefined : scored?.run;

  const [edits, setEdits] = useState<Record<number, ClassIds>>({});
  const mapping = useQuery({ ...mappingQuery(project.id, model?.id ?? 0), enabled: !!model });
  const classIds = (model && edits[model.id]) ?? mapping.data?.class_ids;

  const promote = async (value: FormValues) => {
    if (!model) throw new Error("The library has not loaded yet.");
    if (runId) {
      await promoteRun(runId, rateIn(value));
    } else {
      const edited = edits[model.id];
      if (edited) await saveMapping(project.id, model.id, edited);
      await promoteUnmeasured(project.id, model.name, Number(value("threshold")));
    }
    await refresh();
  };
  const isInUse = promoted?.library_model === model?.id;
  return (
    <>
      <FormDialog
        title="Use a library model"
        submitLabel="Use it"
        onSubmit={promote}
        onClose={onClose}
      >
        <div className={styles.picker}>
          <Field label="Model">
            <select value={model?.id} onChange={({ target }) => setChosenId(Number(target.value))}>
              {models.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
          <Button aria-haspopup="dialog" onClick={() => setIsAdding(true)}>
            <Upload /> Add a model
          </Button>
        </div>
        <ErrorNotice error={library.error ?? mapping.error} />
        {scores.length > 0 && (
          <Field
            label="Threshold"
            hint={runId ? "Its classes count as they did there." : undefined}
          >
            <select
              value={runId ?? BY_HAND}
              onChange={({ target }) => setChosenRun(Number(target.value))}
            >
              {scores.map(({ run, snapshot_number }) => (
                <option key={run} value={run}>
                  Chosen on the validation films of snapshot {snapshot_number} (run {run})
                </option>
              ))}
              <option value={BY_HAND}>Set by me</option>
            </select>
          </Field>
        )}
        {runId ? (
          <RateField key={runId} runId={runId} />
        ) : !model ? (
          !library.error && <Loading />
        ) : (
          <>
            {classIds && (
              <ClassMapping
                names={model.class_names}
                value={classIds}
                onChange={(value) => setEdits({ ...edits, [model.id]: value })}
              />
            )}
            <Field
              label="Least score"
              hint="A lower one misses fewer defects, and gives more false calls."
            >
              <input
                key={model.id}
                name="threshold"
                type="number"
                min={0.01}
                max={1}
                step="any"
                required
                defaultValue={isInUse ? promoted?.threshold : USUAL_THRESHOLD}
              />
            </Field>
            <Notice tone="warning">
              No detection rate is measured this way, and signed reports will say so.
              {scores.length === 0 && " To measure one, first score the model on the leaderboard."}
            </Notice>
          </>
        )}
      </FormDialog>
      {isAdding && (
        <AddModelDialog
          projectId={project.id}
          onAdded={({ id }) => setChosenId(id)}
          onClose={() => setIsAdding(false)}
        />
      )}
    </>
  );
}
