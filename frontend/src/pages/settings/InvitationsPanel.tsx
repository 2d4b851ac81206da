import { useQuery } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useState } from "react";

import { createInvitation, invitationsQuery, revokeInvitation } from "../../api/members";
import { useProject } from "../../api/project";
import type { Role } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { Button } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { capitalise, formatTime } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { ActionsHeading, Panel, Table } from "../../ui/Page";
import { RoleChoices } from "./MembersPanel";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export function InvitationsPanel() {
  const { id } = useProject();
  const invitations = useQuery(invitationsQuery(id));
  const open = invitations.data?.results ?? [];
  const refresh = useRefresh(invitationsQuery(id).queryKey);
  const [created, setCreated] = useState<{ id: number; secret: string }>();
  const invite = async (value: FormValues) => {
    const body = { role: value("role") as Role };
    setCreated(await createInvitation(id, body));
    await refresh();
  };
  const revoke = useAction({
    mutationFn: (which: number) => revokeInvitation(which),
    onSettled: refresh,
  });
  const dialog = (close: () => void) => (
    <FormDialog title="Invite by link" submitLabel="Make link" onSubmit={invite} onClose={close}>
      <RoleChoices role="labeller" />
    </FormDialog>
  );
  return (
    <Panel
      title="Invitations"
      summary="A link lets one person join within a week, with a new account or their own."
      actions={
        <DialogButton dialog={dialog}>
          <Link2 /> Invite by link
        </DialogButton>
      }
    >
      <ErrorNotice error={invitations.error ?? revoke.error} />
      {created && open.some((each) => each.id === created.id) && <NewLink {...created} />}
      {open.length > 0 && (
        <Table label="Open invitations">
          <thead>
            <tr>
              <th scope="col">Role</th>
              <th scope="col">Made by</th>
              <th scope="col">Expires</th>
              <ActionsHeading />
            </tr>
          </thead>
          <tbody>
            {open.map((invitation) => (
              <tr key={invitation.id}>
                <th scope="row">{capitalise(invitation.role)}</th>
                <td>{invitation.author}</td>
                <td className="muted">{formatTime(invitation.expires_at)}</td>
                <td className="number">
                  <Button variant="quiet" onClick={() => revoke.mutate(invitation.id)}>
                    Revoke
                  </Button>
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Panel>
  );
}

function NewLink({ secret }: { secret: string }) {
  return (
    <>
      <Field label="Invitation link" hint="Copy it now. It is not shown again.">
        <input
          readOnly
          value={`${window.location.origin}/join#${secret}`}
          onFocus={(event) => event.target.select()}
        />
      </Field>
      {LOOPBACK.includes(window.location.hostname) && (
        <Notice tone="warning">
          This address works only on this computer. For a colleague at another one, start the server
          with <code>--host 0.0.0.0</code> and put this computer's name in the link.
        </Notice>
      )}
    </>
  );
}
