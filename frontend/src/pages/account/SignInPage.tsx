import { useQueryClient } from "@tanstack/react-query";

import { loginExpiry } from "../../api/loginExpiry";
import { SESSION_KEY, startSession } from "../../api/session";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form, type FormValues } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Doorway } from "./Doorway";

export function SignInPage({ needsFirstAccount }: { needsFirstAccount: boolean }) {
  if (needsFirstAccount) {
    return (
      <Doorway title="No accounts yet">
        <p className="muted">
          To create the first one, open the link that <code>weldweb serve</code> printed in its
          terminal when it started.
        </p>
      </Doorway>
    );
  }
  return (
    <Doorway title="Sign in">
      <SignInForm />
      <p className="muted small">No account, or lost your password? Ask an administrator.</p>
    </Doorway>
  );
}

interface SignInFormProps {
  /** Fixes the account, so that one person's unsaved work is never saved as another's. */
  username?: string;
  onSignedIn?: () => void;
}

export function SignInForm({ username, onSignedIn }: SignInFormProps) {
  const queryClient = useQueryClient();
  const signIn = useAction({
    mutationFn: (value: FormValues) =>
      startSession({ username: username ?? value("username"), password: value("password") }),
    onSuccess: (session) => {
      queryClient.setQueryData(SESSION_KEY, session);
      loginExpiry.set(false);
      onSignedIn?.();
    },
  });
  return (
    <Form onSubmit={(value) => signIn.mutate(value)}>
      <Field label="Username">
        <input
          name="username"
          autoComplete="username"
          autoCapitalize="none"
          defaultValue={username}
          disabled={username !== undefined}
          autoFocus
          required
        />
      </Field>
      <Field label="Password">
        <input name="password" type="password" autoComplete="current-password" required />
      </Field>
      <ErrorNotice error={signIn.error} />
      <Button type="submit" variant="primary" busy={signIn.isPending}>
        Sign in
      </Button>
    </Form>
  );
}
