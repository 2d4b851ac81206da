import { useQueryClient } from "@tanstack/react-query";
import { Navigate, useLocation } from "react-router";

import { createFirstAccount, SESSION_KEY, useSession } from "../../api/session";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form, type FormValues } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Loaded } from "../../ui/States";
import { Doorway } from "./Doorway";
import { NewPasswordFields } from "./NewPasswordFields";

export function WelcomePage() {
  const token = useLocation().hash.slice(1);
  return (
    <Loaded query={useSession()}>
      {({ needs_first_account }) =>
        needs_first_account && token ? <FirstAccount token={token} /> : <Navigate to="/" replace />
      }
    </Loaded>
  );
}

function FirstAccount({ token }: { token: string }) {
  const queryClient = useQueryClient();
  const create = useAction({
    mutationFn: (value: FormValues) =>
      createFirstAccount({ token, username: value("username"), password: value("password") }),
    onSuccess: (session) => queryClient.setQueryData(SESSION_KEY, session),
  });
  return (
    <Doorway title="Create the first account">
      <p className="muted">It will be this server's administrator, and can add colleagues.</p>
      <Form onSubmit={(value) => create.mutate(value)}>
        <Field label="Username">
          <input name="username" autoComplete="username" autoCapitalize="none" autoFocus required />
        </Field>
        <NewPasswordFields label="Password" />
        <ErrorNotice error={create.error} />
        <Button type="submit" variant="primary" busy={create.isPending}>
          Create account
        </Button>
      </Form>
    </Doorway>
  );
}
