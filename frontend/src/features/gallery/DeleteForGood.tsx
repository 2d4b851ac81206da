import { Trash2 } from "lucide-react";

import { deleteFilmsForGood } from "../../api/films";
import { deleteProjectForGood, hasRole, projectKey } from "../../api/project";
import type { Film, Project } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";

/** Deletes films that are in the bin or, with none given, the project that is. */
export function DeleteForGood({ project, films }: { project: Project; films?: Film[] }) {
  const refresh = useRefresh(films ? projectKey(project.id) : ["projects", "list"]);
  if (!hasRole(project, "owner")) return null;

  const remove = async (value: FormValues) => {
    const confirmation = value("confirmation");
    if (films) {
      const body = { confirmation, ids: films.map(({ id }) => id) };
      await deleteFilmsForGood(project.id, body);
    } else {
      await deleteProjectForGood(project.id, { confirmation });
    }
    await refresh();
  };
  const labelCount = films?.reduce((sum, film) => sum + (film.label_count ?? 0), 0) ?? 0;
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Delete ${films ? plural(films.length, "film") : `“${project.name}”`} for good?`}
      submitLabel="Delete for good"
      submitVariant="danger"
      onSubmit={remove}
      onClose={close}
    >
      <p>
        {films
          ? `The history, comments and ${plural(labelCount, "label")} go too.`
          : "All of its films, labels, snapshots, runs and weights go too."}{" "}
        This can't be undone.
      </p>
      <Field label="The project's name" hint={`Type “${project.name}” to confirm.`}>
        <input name="confirmation" autoComplete="off" required />
      </Field>
    </FormDialog>
  );
  return (
    <DialogButton variant="danger" dialog={dialog}>
      <Trash2 /> Delete for good
    </DialogButton>
  );
}
