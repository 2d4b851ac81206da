import type { Project } from "../../api/types";
import { Field } from "../../ui/Field";

export function ProjectFields({ project }: { project?: Project }) {
  return (
    <>
      <Field label="Name">
        <input name="name" autoComplete="off" defaultValue={project?.name} required />
      </Field>
      <Field label="Description (optional)">
        <textarea name="description" rows={2} defaultValue={project?.description} />
      </Field>
    </>
  );
}
