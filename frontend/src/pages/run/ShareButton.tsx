import { Library, Share2 } from "lucide-react";

import { LIBRARY_KEY, shareRun } from "../../api/library";
import { hasRole, useProject } from "../../api/project";
import type { RunDetail } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { RemoveModelDialog } from "../../features/library/RemoveModelDialog";
import { ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";

export function ShareButton({ run }: { run: RunDetail }) {
  const [refreshLibrary, refreshRun] = [useRefresh(LIBRARY_KEY), useRefresh(["runs", run.id])];
  if (!hasRole(useProject(), "owner") || run.shared_as) return null;
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Share run ${run.id}`}
      submitLabel="Share it"
      onSubmit={(value) => shareRun(run.id, value("name")).then(refreshLibrary).then(refreshRun)}
      onClose={close}
    >
      <p>
        Every account here can then use the model, train from its weights, and see its classes and
        recipe. This project's name, films, labels and scores stay private.
      </p>
      <p className="muted">
        It keeps fingerprints of its training pictures, so that it is never scored on them.
      </p>
      <Field label="Name in the library">
        <input name="name" required maxLength={100} />
      </Field>
    </FormDialog>
  );
  return (
    <DialogButton dialog={dialog}>
      <Share2 /> Share
    </DialogButton>
  );
}

export function SharedNotice({ run: { shared_as: model } }: { run: RunDetail }) {
  const isOwner = hasRole(useProject(), "owner");
  if (!model) return null;
  const dialog = (close: () => void) => (
    <RemoveModelDialog model={model} isSharedRun onClose={close} />
  );
  const actions = (
    <div className="row">
      <ButtonLink to="/library">
        <Library /> Library
      </ButtonLink>
      {isOwner && <DialogButton dialog={dialog}>Stop sharing</DialogButton>}
    </div>
  );
  return <Notice action={actions}>This run is shared with every project, as {model.name}.</Notice>;
}
