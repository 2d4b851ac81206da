import { CircleStop } from "lucide-react";

import { hasRole, useProject } from "../../api/project";
import { DialogButton } from "../../ui/DialogButton";
import { FormDialog } from "../../ui/FormDialog";

interface CancelButtonProps {
  noun: "study" | "run";
  onCancel: () => Promise<unknown>;
}

export function CancelButton({ noun, onCancel }: CancelButtonProps) {
  if (!hasRole(useProject(), "reviewer")) return null;
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Cancel this ${noun}?`}
      submitLabel={`Cancel the ${noun}`}
      submitVariant="danger"
      cancelLabel="Keep training"
      onSubmit={onCancel}
      onClose={close}
    >
      <p>
        Training can be resumed later from its last whole epoch. Runs that are already scored stay
        on the leaderboard.
      </p>
    </FormDialog>
  );
  return (
    <DialogButton dialog={dialog}>
      <CircleStop /> Cancel {noun}
    </DialogButton>
  );
}
