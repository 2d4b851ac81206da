import { useState } from "react";

import { changePassword, useUser } from "../../api/session";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { Page, Panel } from "../../ui/Page";
import { NewPasswordFields } from "./NewPasswordFields";
import { TokensPanel } from "./TokensPanel";

export function AccountPage() {
  const user = useUser();
  return (
    <Page
      title="Your account"
      summary={`Signed in as ${user.username}${user.is_admin ? ", an administrator" : ""}`}
      back={{ to: "/", label: "Projects" }}
      width="narrow"
    >
      <PasswordPanel />
      <TokensPanel />
    </Page>
  );
}

function PasswordPanel() {
  const [isChanged, setIsChanged] = useState(false);
  const change = async (value: FormValues) => {
    const body = { old_password: value("old_password"), new_password: value("password") };
    await changePassword(body);
    setIsChanged(true);
  };
  const dialog = (close: () => void) => (
    <FormDialog title="Change password" submitLabel="Change" onSubmit={change} onClose={close}>
      <Field label="Current password">
        <input name="old_password" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordFields label="New password" />
    </FormDialog>
  );
  return (
    <Panel
      title="Password"
      summary="Changing it signs you out of other browsers. Your tokens keep working."
      actions={<DialogButton dialog={dialog}>Change password</DialogButton>}
    >
      {isChanged && <Notice tone="good">Your password has been changed.</Notice>}
    </Panel>
  );
}
