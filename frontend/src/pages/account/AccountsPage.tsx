import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";

import { ACCOUNTS_KEY, accountsQuery, addAccount, changeAccount } from "../../api/accounts";
import { useUser } from "../../api/session";
import type { Account, AccountChanges } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { ActionsHeading, Page, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { useUrlState } from "../../ui/useUrlState";
import { NewPasswordFields } from "./NewPasswordFields";

export function AccountsPage() {
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const accounts = useQuery(accountsQuery(query));
  return (
    <Page title="All accounts" back={{ to: "/", label: "Projects" }} width="narrow">
      <Panel
        title="People who can sign in"
        summary="An account sees a project once an owner adds it in that project's settings."
        actions={
          useUser().is_admin && (
            <DialogButton variant="primary" dialog={(close) => <NewAccount onClose={close} />}>
              <Plus /> New account
            </DialogButton>
          )
        }
      >
        <Paged query={accounts} empty={null}>
          {(items) => (
            <Table label="Accounts">
              <thead>
                <tr>
                  <th scope="col">Username</th>
                  <ActionsHeading />
                </tr>
              </thead>
              <tbody>
                {items.map((account) => (
                  <AccountRow key={account.id} account={account} />
                ))}
              </tbody>
            </Table>
          )}
        </Paged>
      </Panel>
    </Page>
  );
}

function NewAccount({ onClose }: { onClose: () => void }) {
  const refresh = useRefresh(ACCOUNTS_KEY);
  const create = (value: FormValues) => {
    const body = {
      username: value("username"),
      password: value("password"),
      is_admin: value("is_admin") === "on",
    };
    return addAccount(body).then(refresh);
  };
  return (
    <FormDialog title="New account" submitLabel="Create" onSubmit={create} onClose={onClose}>
      <Field label="Username">
        <input name="username" autoComplete="off" autoCapitalize="none" required />
      </Field>
      <NewPasswordFields label="Password" />
      <Choice
        type="checkbox"
        name="is_admin"
        label="Administrator"
        hint="Can create accounts and set anyone's password."
      />
    </FormDialog>
  );
}

function AccountRow({ account }: { account: Account }) {
  const isYou = useUser().id === account.id;
  const refresh = useRefresh(ACCOUNTS_KEY);
  const save = (body: AccountChanges) => changeAccount(account.id, body).then(refresh);
  const toggle = useAction({ mutationFn: save });
  const passwordDialog = (close: () => void) => (
    <FormDialog
      title={`Set a password for ${account.username}`}
      submitLabel="Set password"
      onSubmit={(value) => save({ password: value("password") })}
      onClose={close}
    >
      <p className="muted">This signs them out everywhere and revokes their tokens.</p>
      <NewPasswordFields label="New password" />
    </FormDialog>
  );
  const disableDialog = (close: () => void) => (
    <FormDialog
      title={`Disable ${account.username}?`}
      submitLabel="Disable"
      submitVariant="danger"
      onSubmit={() => save({ is_active: false })}
      onClose={close}
    >
      <Notice tone="warning">{account.warning}</Notice>
      <p>If you can, first have them make someone else an owner, in the project's settings.</p>
    </FormDialog>
  );
  return (
    <tr>
      <th scope="row">
        <div className="row">
          {account.username}
          {isYou && <span className="muted">(you)</span>}
          {account.is_admin && <Badge>Administrator</Badge>}
          {!account.is_active && <Badge tone="warning">Disabled</Badge>}
        </div>
        {!account.is_active && account.warning && <p className="muted small">{account.warning}</p>}
        <ErrorNotice error={toggle.error} />
      </th>
      <td>
        {!isYou && (
          <div className="row end">
            <DialogButton variant="quiet" dialog={passwordDialog}>
              Set password
            </DialogButton>
            <Button variant="quiet" onClick={() => toggle.mutate({ is_admin: !account.is_admin })}>
              {account.is_admin ? "Remove admin" : "Make admin"}
            </Button>
            {account.is_active && account.warning ? (
              <DialogButton variant="quiet" dialog={disableDialog}>
                Disable
              </DialogButton>
            ) : (
              <Button
                variant="quiet"
                onClick={() => toggle.mutate({ is_active: !account.is_active })}
              >
                {account.is_active ? "Disable" : "Enable"}
              </Button>
            )}
          </div>
        )}
      </td>
    </tr>
  );
}
