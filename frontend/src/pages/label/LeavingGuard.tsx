import { useEffect } from "react";
import { useBlocker } from "react-router";

import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";

interface LeavingGuardProps {
  isSaving: boolean;
  /** A sentence for each entry that leaving would lose. */
  unsaved: string[];
  errors: (Error | null)[];
}

/** Holds the page until its entries are saved, as a refusal that came later would be lost. */
export function LeavingGuard({ isSaving, unsaved, errors }: LeavingGuardProps) {
  const leaving = useBlocker(isSaving || unsaved.length > 0);
  const losses = [...unsaved, ...errors.flatMap((error) => error?.message ?? [])];
  const mayLeave = !isSaving && losses.length === 0;
  useEffect(() => {
    if (mayLeave && leaving.state === "blocked") leaving.proceed();
  }, [mayLeave, leaving]);
  if (leaving.state !== "blocked" || isSaving || mayLeave) return null;
  return (
    <Dialog title="An entry is not saved" onClose={() => leaving.reset()}>
      <p>{losses.join(" ")}</p>
      <DialogActions>
        <Button onClick={() => leaving.reset()}>Stay here</Button>
        <Button variant="danger" onClick={() => leaving.proceed()}>
          Leave without it
        </Button>
      </DialogActions>
    </Dialog>
  );
}
