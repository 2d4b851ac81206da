import type { ComponentProps } from "react";

import { ApiError } from "../../api/client";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice } from "../../ui/Notice";
import { type LabelsChoice, LabelsOnFlip } from "../../features/labelling/LabelsOnFlip";

type FlipButtonProps = ComponentProps<typeof Button> & {
  dialogTitle: string;
  flip: (labels?: LabelsChoice) => Promise<unknown>;
};

/** Flips at one click. Only the server knows if there are labels by now, and it refuses if so. */
export function FlipButton({ dialogTitle, flip, ...button }: FlipButtonProps) {
  const attempt = useAction({ mutationFn: () => flip() });
  const { error, reset } = attempt;
  return (
    <>
      <Button {...button} busy={attempt.isPending} onClick={() => attempt.mutate()} />
      {error instanceof ApiError && error.status === 400 && /labels/i.test(error.detail) ? (
        <FormDialog
          title={dialogTitle}
          submitLabel="Flip"
          onSubmit={(value) => flip(value("labels") as LabelsChoice)}
          onClose={reset}
        >
          <LabelsOnFlip />
        </FormDialog>
      ) : (
        error && (
          <Dialog title={dialogTitle} onClose={reset}>
            <ErrorNotice error={error} />
          </Dialog>
        )
      )}
    </>
  );
}
