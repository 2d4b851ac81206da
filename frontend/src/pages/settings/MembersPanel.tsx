import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, UserMinus } from "lucide-react";

import { addMember, changeMember, membersQuery, removeMember } from "../../api/members";
import { hasRole, projectKey, ROLES, useProject } from "../../api/project";
import { useUser } from "../../api/session";
import type { Member, Role } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { Badge } from "../../ui/Badge";
import { DialogButton } from "../../ui/DialogButton";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { capitalise } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { ActionsHeading, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { useUrlState } from "../../ui/useUrlState";

const ROLE_HINTS: Record<Role, string> = {
  viewer: "Sees films, labels and results.",
  labeller: "Also imports and labels films.",
  reviewer: "Also assigns, approves and bins films, and trains detectors.",
  owner: "Also manages members, classes and the project.",
};

export function MembersPanel() {
  const project = useProject();
  const { username } = useUser();
  const isOwner = hasRole(project, "owner");
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const members = useQuery(membersQuery(project.id, query));
  const owners = members.data?.results.filter(({ role }) => role === "owner") ?? [];
  const isWhole = members.data?.count === members.data?.results.length;
  const isOwnerless = isWhole && owners.length > 0 && !owners.some(({ is_active }) => is_active);
  return (
    <Panel
      title="Members"
      summary="Only members can see this project's films and results."
      actions={
        isOwner && (
          <DialogButton dialog={(close) => <AddMember onClose={close} />}>
            <Plus /> Add member
          </DialogButton>
        )
      }
    >
      {isOwnerless && (
        <Notice tone="warning">
          No owner can sign in, so nobody can manage this project. An administrator can enable an
          owner's account again.
        </Notice>
      )}
      <Paged query={members} empty={<p className="muted">This project has no members yet.</p>}>
        {(items) => (
          <Table label="Members">
            <thead>
              <tr>
                <th scope="col">Username</th>
                <th scope="col">Role</th>
                {isOwner && <ActionsHeading />}
              </tr>
            </thead>
            <tbody>
              {items.map((member) => (
                <tr key={member.id}>
                  <th scope="row">
                    {member.username}
                    {member.username === username && <span className="muted"> (you)</span>}
                    {!member.is_active && (
                      <>
                        {" "}
                        <Badge tone="warning">Disabled</Badge>
                      </>
                    )}
                  </th>
                  <td>{capitalise(member.role)}</td>
                  {isOwner && <MemberActions member={member} />}
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </Paged>
    </Panel>
  );
}

export function RoleChoices({ role }: { role: Role }) {
  return (
    <fieldset>
      <legend>Role</legend>
      {ROLES.map((option) => (
        <Choice
          key={option}
          type="radio"
          name="role"
          value={option}
          defaultChecked={option === role}
          label={capitalise(option)}
          hint={ROLE_HINTS[option]}
        />
      ))}
    </fieldset>
  );
}

function AddMember({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const refresh = useRefresh(projectKey(project.id));
  const add = async (value: FormValues) => {
    const body = { username: value("username"), role: value("role") as Role };
    await addMember(project.id, body);
    await refresh();
  };
  return (
    <FormDialog title="Add a member" submitLabel="Add" onSubmit={add} onClose={onClose}>
      <Field label="Username" hint="For someone with no account yet, invite by link instead.">
        <input name="username" autoComplete="off" autoCapitalize="none" required />
      </Field>
      <RoleChoices role="labeller" />
    </FormDialog>
  );
}

function MemberActions({ member }: { member: Member }) {
  const refresh = useRefresh(projectKey(useProject().id));
  const changeRole = async (value: FormValues) => {
    const body = { role: value("role") as Role };
    await changeMember(member.id, body);
    await refresh();
  };
  const roleTitle = `Change the role of ${member.username}`;
  const roleDialog = (close: () => void) => (
    <FormDialog title={roleTitle} submitLabel="Save" onSubmit={changeRole} onClose={close}>
      <RoleChoices role={member.role} />
    </FormDialog>
  );
  const removeDialog = (close: () => void) => (
    <FormDialog
      title={`Remove ${member.username}?`}
      submitLabel="Remove"
      submitVariant="danger"
      onSubmit={() => removeMember(member.id).then(refresh)}
      onClose={close}
    >
      <p>They will no longer see this project. Their labels stay.</p>
    </FormDialog>
  );
  return (
    <td>
      <div className="row end">
        <DialogButton iconLabel={roleTitle} dialog={roleDialog}>
          <Pencil />
        </DialogButton>
        <DialogButton iconLabel={`Remove ${member.username}`} dialog={removeDialog}>
          <UserMinus />
        </DialogButton>
      </div>
    </td>
  );
}
