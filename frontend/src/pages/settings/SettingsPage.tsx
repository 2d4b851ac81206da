import { useQueryClient } from "@tanstack/react-query";
import { ScrollText, Trash2 } from "lucide-react";
import { useNavigate } from "react-router";

import { binProject, changeProject, hasRole, projectKey, useProject } from "../../api/project";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { Button, ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Choice, Field } from "../../ui/Field";
import { Form, type FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice } from "../../ui/Notice";
import { Page, Panel } from "../../ui/Page";
import { useEdits } from "../../ui/useEdits";
import { ProjectFields } from "../../features/projects/ProjectFields";
import { ClassesPanel } from "./ClassesPanel";
import { InvitationsPanel } from "./InvitationsPanel";
import { MembersPanel } from "./MembersPanel";

export function SettingsPage() {
  const project = useProject();
  const isOwner = hasRole(project, "owner");
  return (
    <Page
      title="Settings"
      summary={!isOwner && `You are a ${project.role} here. Only an owner can change these.`}
      actions={
        isOwner && (
          <ButtonLink to={`/projects/${project.id}/audit`}>
            <ScrollText /> Audit log
          </ButtonLink>
        )
      }
      width="narrow"
    >
      {isOwner && <NamePanel />}
      <ClassesPanel />
      {isOwner && <BlindnessPanel />}
      {isOwner && <SpecksPanel />}
      <MembersPanel />
      {isOwner && <InvitationsPanel />}
      {isOwner && <BinPanel />}
    </Page>
  );
}

function NamePanel() {
  const project = useProject();
  const saveEdits = useEdits({ name: project.name, description: project.description });
  const save = useAction({
    mutationFn: (value: FormValues) =>
      saveEdits({ name: value("name"), description: value("description") }, (body) =>
        changeProject(project.id, body),
      ),
    onSuccess: useRefresh(projectKey(project.id)),
  });
  return (
    <Panel title="Project">
      <Form onSubmit={(value) => save.mutate(value)} onChange={() => save.reset()}>
        <ProjectFields project={project} />
        <ErrorNotice error={save.error} />
        <div className="row">
          <Button type="submit" busy={save.isPending}>
            Save
          </Button>
          <span role="status" className="muted">
            {save.isSuccess && "Saved"}
          </span>
        </div>
      </Form>
    </Panel>
  );
}

function BlindnessPanel() {
  const project = useProject();
  const save = useAction({
    mutationFn: (blind_test_films: boolean) => changeProject(project.id, { blind_test_films }),
    onSuccess: useRefresh(projectKey(project.id)),
  });
  return (
    <Panel title="Test films">
      <Choice
        type="checkbox"
        label="Label test films without proposals"
        hint="Labels that start from a model's proposals share its outlines and its misses. With this off, test scores will be too high."
        checked={save.isPending ? save.variables : project.blind_test_films}
        onChange={({ target }) => save.mutate(target.checked)}
      />
      <ErrorNotice error={save.error} />
    </Panel>
  );
}

function SpecksPanel() {
  const project = useProject();
  const save = useAction({
    mutationFn: (speck_mm: number) => changeProject(project.id, { speck_mm }),
    onSuccess: useRefresh(projectKey(project.id)),
  });
  return (
    <Panel title="Specks">
      <Form
        onSubmit={(value) => save.mutate(Number(value("speck_mm")))}
        onChange={() => save.reset()}
      >
        <Field
          label="Size of specks, mm"
          hint="Round indications that are smaller need no decision. With 0, every indication needs one. A model in use keeps the old size until it is promoted again."
        >
          <input
            name="speck_mm"
            type="number"
            min={0}
            max={5}
            step="any"
            required
            defaultValue={project.speck_mm}
          />
        </Field>
        <ErrorNotice error={save.error} />
        <div className="row">
          <Button type="submit" busy={save.isPending}>
            Set the size
          </Button>
          <span role="status" className="muted">
            {save.isSuccess && "Set"}
          </span>
        </div>
      </Form>
    </Panel>
  );
}

function BinPanel() {
  const project = useProject();
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const bin = async () => {
    await binProject(project.id);
    queryClient.removeQueries({ queryKey: ["projects"] });
    await navigate("/");
  };
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Move “${project.name}” to the bin?`}
      submitLabel="Move to the bin"
      submitVariant="danger"
      onSubmit={bin}
      onClose={close}
    >
      <p>No member can open it until an owner restores it from the bin on the projects page.</p>
    </FormDialog>
  );
  return (
    <Panel
      title="Bin"
      summary="Puts the project away. Its films, labels and results are all kept."
      actions={
        <DialogButton variant="danger" dialog={dialog}>
          <Trash2 /> Move project to the bin
        </DialogButton>
      }
    />
  );
}
