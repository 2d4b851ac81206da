import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";

import { type ClassIds, libraryQuery, mappingQuery, saveMapping } from "../../api/library";
import { useProject } from "../../api/project";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { AddModelDialog } from "./AddModelDialog";
import { ClassMapping } from "./ClassMapping";
import styles from "./Library.module.css";

/** The parts of a form that choose a library model, add one, and map its classes. */
export function useModelChoice(firstId?: number | null) {
  const project = useProject();
  const library = useQuery(libraryQuery());
  const models = library.data?.results ?? [];
  const [chosenId, setChosenId] = useState(firstId);
  const [isAdding, setIsAdding] = useState(false);
  const [edits, setEdits] = useState<Record<number, ClassIds>>({});
  // One that has been removed gets no stand-in, which could be taken for it.
  const model = chosenId ? models.find(({ id }) => id === chosenId) : models[0];
  const isRemoved = library.isSuccess && !model;
  const mapping = useQuery({ ...mappingQuery(project.id, model?.id ?? 0), enabled: !!model });
  const classIds = (model && edits[model.id]) ?? mapping.data?.class_ids;

  return {
    model,
    classIds,
    isLoading: library.isPending,
    /** Gives the model, once any change to its mapping is saved. */
    save: async () => {
      if (!model) throw new Error("Choose a model.");
      const edited = edits[model.id];
      if (edited) await saveMapping(project.id, model.id, edited);
      return model;
    },
    picker: (
      <>
        <div className={styles.picker}>
          <Field label="Model">
            <select
              value={model?.id ?? ""}
              onChange={({ target }) => setChosenId(Number(target.value))}
            >
              {isRemoved && <option value="">Choose one</option>}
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
        {isRemoved && <Notice>That model is no longer in the library.</Notice>}
        <ErrorNotice error={library.error ?? mapping.error} />
      </>
    ),
    mappingFields: model && classIds && (
      <ClassMapping
        names={model.class_names}
        value={classIds}
        onChange={(value) => setEdits({ ...edits, [model.id]: value })}
      />
    ),
    /** It has a form of its own, so it goes beside the other and not inside it. */
    addingDialog: isAdding && (
      <AddModelDialog
        projectId={project.id}
        onAdded={({ id }) => setChosenId(id)}
        onClose={() => setIsAdding(false)}
      />
    ),
  };
}
