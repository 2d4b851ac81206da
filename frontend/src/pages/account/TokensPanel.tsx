import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";

import { createToken, revokeToken, TOKENS_KEY, tokensQuery } from "../../api/accounts";
import type { Token } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { formatTime } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { ActionsHeading, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { useUrlState } from "../../ui/useUrlState";

export function TokensPanel() {
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const tokens = useQuery(tokensQuery(query));
  const refresh = useRefresh(TOKENS_KEY);
  const [created, setCreated] = useState<{ id: number; secret: string }>();
  const create = async (value: FormValues) => {
    setCreated(await createToken({ name: value("name") }));
    await refresh();
  };
  const dialog = (close: () => void) => (
    <FormDialog title="New API token" submitLabel="Create" onSubmit={create} onClose={close}>
      <Field label="Name" hint="What will use it, so that you know which to revoke later.">
        <input name="name" autoComplete="off" required />
      </Field>
    </FormDialog>
  );
  return (
    <Panel
      title="API tokens"
      summary={
        <>
          A script with a token can do all that you can. See the{" "}
          <a href="/api/docs">API reference</a>.
        </>
      }
      actions={
        <DialogButton dialog={dialog}>
          <Plus /> New token
        </DialogButton>
      }
    >
      {created && tokens.data?.results.some(({ id }) => id === created.id) && (
        <Field label="Your new token" hint="Copy it now. It is not shown again.">
          <input readOnly value={created.secret} onFocus={(event) => event.target.select()} />
        </Field>
      )}
      <Paged query={tokens} empty={<p className="muted">You have no tokens.</p>}>
        {(items) => (
          <Table label="API tokens">
            <thead>
              <tr>
                <th scope="col">Name</th>
                <th scope="col">Created</th>
                <th scope="col">Last used</th>
                <ActionsHeading />
              </tr>
            </thead>
            <tbody>
              {items.map((token) => (
                <TokenRow key={token.id} token={token} />
              ))}
            </tbody>
          </Table>
        )}
      </Paged>
    </Panel>
  );
}

function TokenRow({ token }: { token: Token }) {
  const refresh = useRefresh(TOKENS_KEY);
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Revoke “${token.name}”?`}
      submitLabel="Revoke"
      submitVariant="danger"
      onSubmit={() => revokeToken(token.id).then(refresh)}
      onClose={close}
    >
      <p>Scripts that use this token will stop working.</p>
    </FormDialog>
  );
  return (
    <tr>
      <th scope="row">{token.name}</th>
      <td className="muted">{formatTime(token.created_at)}</td>
      <td className="muted">{token.last_used_at ? formatTime(token.last_used_at) : "Never"}</td>
      <td className="number">
        <DialogButton variant="quiet" dialog={dialog}>
          Revoke
        </DialogButton>
      </td>
    </tr>
  );
}
