import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import {
  type ClassIds,
  libraryQuery,
  mappingQuery,
  saveMapping,
  scoreModel,
} from "../../api/library";
import { useProject } from "../../api/project";
import type { Snapshot } from "../../api/types";
import { AddModelDialog } from "../../features/library/AddModelDialog";
import { ClassMapping } from "../../features/library/ClassMapping";
import styles from "../../features/library/Library.module.css";
import { UNKNOWN_PICTURES } from "../../features/library/words";
import type { StudyVisit } from "../../features/studies/useStartStudy";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice, Notice } from "../../ui/Notice";

interface ScoreModelDialogProps {
  snapshot: Snapshot;
  onClose: () => void;
}

export function ScoreModelDialog({ snapshot, onClose }: ScoreModelDialogProps) {
  const [project, navigate] = [useProject(), useNavigate()];
  const library = useQuery(libraryQuery());
  const models = library.data?.results ?? [];
  const [chosenId, setChosenId] = useState<number>();
  const [isAdding, setIsAdding] = useState(false);
  const [edits, setEdits] = useState<Record<number, ClassIds>>({});
  const model = models.find(({ id }) => id === chosenId) ?? models[0];
  const mapping = useQuery({ ...mappingQuery(project.id, model?.id ?? 0), enabled: !!model });
  const classIds = (model && edits[model.id]) ?? mapping.data?.class_ids;
  const missed = project.classes.filter(({ id }) => !classIds?.includes(id));

  const score = async () => {
    if (!model) throw new Error("The library has not loaded yet.");
    const edited = edits[model.id];
    if (edited) await saveMapping(project.id, model.id, edited);
    const run = await scoreModel(snapshot.id, model.name);
    const state: StudyVisit = { thenLeaderboard: true };
    await navigate(`../studies/${run.study}`, { state });
  };
  return (
    <>
      <FormDialog
        title={`Score a model on snapshot ${snapshot.number}`}
        submitLabel="Score it"
        onSubmit={score}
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
        {model && classIds && (
          <ClassMapping
            names={model.class_names}
            value={classIds}
            onChange={(value) => setEdits({ ...edits, [model.id]: value })}
          />
        )}
        {model && !model.pictures_known && <Notice tone="warning">{UNKNOWN_PICTURES}</Notice>}
        <p className="muted small">
          {classIds &&
            missed.length > 0 &&
            `Nothing counts as ${missed.map(({ name }) => name).join(", ")}, so those labels are misses. `}
          Each model and mapping gets a row, which can't be withdrawn.
        </p>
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
