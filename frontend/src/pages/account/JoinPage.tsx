import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "react-router";

import { ApiError } from "../../api/client";
import { acceptInvitation, invitationQuery } from "../../api/members";
import { useSession } from "../../api/session";
import type { Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { Button, ButtonLink } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { Segmented } from "../../ui/Segmented";
import { Loaded } from "../../ui/States";
import { Doorway } from "./Doorway";
import { NewPasswordFields } from "./NewPasswordFields";
import { SignInForm } from "./SignInPage";

const WAYS = [
  ["new", "I am new here"],
  ["known", "I have an account"],
] as const;

export function JoinPage() {
  const secret = useLocation().hash.slice(1);
  const session = useSession();
  const invitation = useQuery({ ...invitationQuery(secret), enabled: session.isSuccess });
  if (invitation.error instanceof ApiError && invitation.error.status === 400) {
    return (
      <Doorway title="This link does not work">
        <p className="muted">
          An invitation serves one person, for a week. This one has been used, has expired or was
          copied only in part. Ask the project's owner for a new one.
        </p>
        <ButtonLink to="/">Go to weldweb</ButtonLink>
      </Doorway>
    );
  }
  return (
    <Loaded query={session}>
      {({ user }) => (
        <Loaded query={invitation}>
          {(data) => <Join invitation={data} secret={secret} username={user?.username} />}
        </Loaded>
      )}
    </Loaded>
  );
}

interface JoinProps {
  invitation: Schemas["Invitation"];
  secret: string;
  username?: string;
}

function Join({ invitation, secret, username }: JoinProps) {
  const [way, setWay] = useState<"new" | "known">("new");
  const join = useAction({
    mutationFn: (account?: Schemas["NewAccountRequest"]) => acceptInvitation({ secret, account }),
    // A fresh page reads the new session, and the spent link leaves the history.
    onSuccess: ({ project }) => window.location.replace(`/projects/${project}`),
  });
  const submit = (label: string) => (
    <>
      <ErrorNotice error={join.error} />
      <Button type="submit" variant="primary" busy={join.isPending || join.isSuccess}>
        {label}
      </Button>
    </>
  );
  return (
    <Doorway title={`Join ${invitation.project_name}`}>
      <p className="muted">
        {invitation.author} invites you, with the role of {invitation.role}.
      </p>
      {username ? (
        <Form onSubmit={() => join.mutate(undefined)}>{submit(`Join as ${username}`)}</Form>
      ) : (
        <>
          <div>
            <Segmented label="Account" value={way} options={WAYS} onChange={setWay} />
          </div>
          {way === "known" ? (
            <SignInForm />
          ) : (
            <Form
              onSubmit={(value) =>
                join.mutate({ username: value("username"), password: value("password") })
              }
            >
              <Field label="Username">
                <input name="username" autoComplete="username" autoCapitalize="none" required />
              </Field>
              <NewPasswordFields label="Password" />
              {submit("Create account and join")}
            </Form>
          )}
        </>
      )}
    </Doorway>
  );
}
