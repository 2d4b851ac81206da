import { Pencil, Plus, Trash2 } from "lucide-react";

import { addClass, changeClass, deleteClass } from "../../api/classes";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { DefectClass } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { ClassName } from "../../ui/ClassName";
import { DialogButton } from "../../ui/DialogButton";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { ActionsHeading, Panel, Table } from "../../ui/Page";
import { useEdits } from "../../ui/useEdits";
import { addChosenClassSet, ClassSetChoices } from "../../features/projects/ClassSetChoices";

const POLARITIES: Record<DefectClass["polarity"], { label: string; hint: string }> = {
  black: { label: "Black", hint: "Less metal, so darker on film: pores, slag, cracks." },
  white: { label: "White", hint: "More or denser metal: tungsten, excess penetration." },
  unknown: { label: "Not yet known", hint: "Counted as neither black nor white." },
};

export function ClassesPanel() {
  const project = useProject();
  const isOwner = hasRole(project, "owner");
  return (
    <Panel
      title="Classes"
      summary="The kinds of defect that a box can mark."
      actions={
        isOwner && (
          <>
            <DialogButton variant="quiet" dialog={(close) => <ClassSetDialog onClose={close} />}>
              Add a class set
            </DialogButton>
            <DialogButton dialog={(close) => <ClassDialog onClose={close} />}>
              <Plus /> Add class
            </DialogButton>
          </>
        )
      }
    >
      {project.classes.length === 0 ? (
        <p className="muted">There are no classes. Labelling needs at least one.</p>
      ) : (
        <Table label="Classes">
          <thead>
            <tr>
              <th scope="col">Name</th>
              <th scope="col">Polarity</th>
              <th scope="col">ISO 6520-1</th>
              {isOwner && <ActionsHeading />}
            </tr>
          </thead>
          <tbody>
            {project.classes.map((item) => (
              <tr key={item.id}>
                <th scope="row">
                  <ClassName index={item.index} name={item.name} />
                </th>
                <td>{POLARITIES[item.polarity].label}</td>
                <td>{item.iso_number || <span className="muted">–</span>}</td>
                {isOwner && <ClassActions item={item} />}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Panel>
  );
}

function ClassSetDialog({ onClose }: { onClose: () => void }) {
  const { id } = useProject();
  const refresh = useRefresh(projectKey(id));
  const add = (value: FormValues) => addChosenClassSet(id, value).then(refresh);
  return (
    <FormDialog title="Add a class set" submitLabel="Add" onSubmit={add} onClose={onClose}>
      <ClassSetChoices legend="Class set" />
      <p className="muted small">
        It replaces the two starting classes if no label has used them. Other classes stay.
      </p>
    </FormDialog>
  );
}

function ClassActions({ item }: { item: DefectClass }) {
  const refresh = useRefresh(projectKey(useProject().id));
  const deleteDialog = (close: () => void) => (
    <FormDialog
      title={`Delete “${item.name}”?`}
      submitLabel="Delete"
      submitVariant="danger"
      onSubmit={() => deleteClass(item.id).then(refresh)}
      onClose={close}
    >
      <p>No label has ever used this class.</p>
    </FormDialog>
  );
  return (
    <td>
      <div className="row end">
        <DialogButton
          iconLabel={`Edit ${item.name}`}
          dialog={(close) => <ClassDialog item={item} onClose={close} />}
        >
          <Pencil />
        </DialogButton>
        <DialogButton
          iconLabel={item.used ? `${item.name} is in use, so it stays` : `Delete ${item.name}`}
          disabled={item.used}
          dialog={deleteDialog}
        >
          <Trash2 />
        </DialogButton>
      </div>
    </td>
  );
}

function ClassDialog({ item, onClose }: { item?: DefectClass; onClose: () => void }) {
  const project = useProject();
  const refresh = useRefresh(projectKey(project.id));
  const saveEdits = useEdits({
    name: item?.name,
    polarity: item?.polarity,
    iso_number: item?.iso_number,
  });
  const save = async (value: FormValues) => {
    const body = {
      name: value("name"),
      polarity: value("polarity") as DefectClass["polarity"],
      iso_number: value("iso_number"),
    };
    await (item
      ? saveEdits(body, (edits) => changeClass(item.id, edits))
      : addClass(project.id, body));
    await refresh();
  };
  return (
    <FormDialog
      title={item ? "Edit class" : "Add a class"}
      submitLabel={item ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Name">
        <input name="name" autoComplete="off" defaultValue={item?.name} required />
      </Field>
      <fieldset>
        <legend>Polarity</legend>
        {Object.entries(POLARITIES).map(([polarity, words]) => (
          <Choice
            key={polarity}
            type="radio"
            name="polarity"
            value={polarity}
            defaultChecked={polarity === item?.polarity}
            required
            {...words}
          />
        ))}
      </fieldset>
      <Field label="ISO 6520-1 number (optional)" hint="Such as 2011 for a gas pore.">
        <input name="iso_number" autoComplete="off" defaultValue={item?.iso_number} />
      </Field>
    </FormDialog>
  );
}
