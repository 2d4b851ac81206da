import { useQueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { Outlet } from "react-router";

import { loginExpiry } from "../api/loginExpiry";
import { useSession } from "../api/session";
import { UnsavedLabels } from "../editor/UnsavedLabels";
import { SignInForm, SignInPage } from "../pages/account/SignInPage";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/States";

/** Shows the page to a signed-in user. If the login expires, the page stays, under a dialog. */
export function SignInGate() {
  const session = useSession();
  const isExpired = useSyncExternalStore(loginExpiry.subscribe, loginExpiry.get);
  return (
    <Loaded query={session}>
      {({ user, needs_first_account }) =>
        user ? (
          <>
            <Outlet />
            <UnsavedLabels />
            {isExpired && <SignInAgain username={user.username} />}
          </>
        ) : (
          <SignInPage needsFirstAccount={needs_first_account} />
        )
      }
    </Loaded>
  );
}

function SignInAgain({ username }: { username: string }) {
  const queryClient = useQueryClient();
  return (
    <Dialog title="Sign in again">
      <p className="muted">Your login has expired. Your work on this page is still here.</p>
      <SignInForm username={username} onSignedIn={() => void queryClient.invalidateQueries()} />
      <a href="/" className="small">
        Leave this page and use another account
      </a>
    </Dialog>
  );
}
