import { Trash2 } from "lucide-react";
import { useNavigate } from "react-router";

import { projectKey, useProject } from "../../api/project";
import { discardImport } from "../../api/transfers";
import { useRefresh } from "../../api/useRefresh";
import { DialogButton } from "../../ui/DialogButton";
import { FormDialog } from "../../ui/FormDialog";

export function DiscardButton({ importId }: { importId: number }) {
  const project = useProject();
  const navigate = useNavigate();
  const refresh = useRefresh([...projectKey(project.id), "imports"]);
  const discard = async () => {
    await discardImport(importId);
    await refresh();
    await navigate(`/projects/${project.id}/imports`, { replace: true });
  };
  const dialog = (close: () => void) => (
    <FormDialog
      title="Discard this import?"
      submitLabel="Discard"
      submitVariant="danger"
      onSubmit={discard}
      onClose={close}
    >
      <p>Its uploaded files are removed from the server. The project stays as it is.</p>
    </FormDialog>
  );
  return (
    <DialogButton dialog={dialog}>
      <Trash2 /> Discard
    </DialogButton>
  );
}
