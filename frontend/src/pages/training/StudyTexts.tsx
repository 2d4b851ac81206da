import { Pencil } from "lucide-react";

import { projectKey } from "../../api/project";
import { changeStudy } from "../../api/studies";
import type { Study } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { useEdits } from "../../ui/useEdits";

export function studyTextsIn(value: FormValues) {
  return { name: value("name"), notes: value("notes").replaceAll("\r\n", "\n") };
}

/** A study's name and notes, for `studyTextsIn` to read. */
export function StudyTextFields({ study }: { study?: Study }) {
  return (
    <>
      <Field label="Name" hint="Optional. Lists, the leaderboard and the report show it.">
        <input name="name" maxLength={100} autoComplete="off" defaultValue={study?.name} />
      </Field>
      <Field label="Notes" hint="What you are trying, or what came of it.">
        <textarea name="notes" rows={study ? 6 : 2} maxLength={4000} defaultValue={study?.notes} />
      </Field>
    </>
  );
}

export function EditStudyButton({ study }: { study: Study }) {
  return (
    <DialogButton
      iconLabel="Edit the name and notes"
      dialog={(close) => <EditStudy study={study} onClose={close} />}
    >
      <Pencil />
    </DialogButton>
  );
}

function EditStudy({ study, onClose }: { study: Study; onClose: () => void }) {
  const refreshStudy = useRefresh(["studies", study.id]);
  const refreshList = useRefresh([...projectKey(study.project), "studies"]);
  const saveEdits = useEdits({ name: study.name, notes: study.notes });
  const save = (value: FormValues) =>
    saveEdits(studyTextsIn(value), async (body) => {
      await changeStudy(study.id, body);
      await Promise.all([refreshStudy(), refreshList()]);
    });
  return (
    <FormDialog
      title={`Edit study ${study.id}`}
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <StudyTextFields study={study} />
    </FormDialog>
  );
}
