import type { ReactNode } from "react";

import { useAction } from "../api/useAction";
import { Button, type ButtonVariant } from "./Button";
import { Dialog, DialogActions } from "./Dialog";
import { Form, type FormValues } from "./Form";
import { ErrorNotice } from "./Notice";

interface FormDialogProps {
  title: string;
  submitLabel: string;
  submitVariant?: ButtonVariant;
  cancelLabel?: string;
  isWaiting?: boolean;
  /** The dialog closes once this succeeds, and shows why if it fails. */
  onSubmit: (value: FormValues) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog(props: FormDialogProps) {
  const { title, submitLabel, submitVariant = "primary", cancelLabel = "Cancel", onClose } = props;
  const submit = useAction({ mutationFn: props.onSubmit });
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={(value) => submit.mutate(value, { onSuccess: onClose })}>
        {props.children}
        <ErrorNotice error={submit.error} />
        <DialogActions>
          <Button onClick={onClose}>{cancelLabel}</Button>
          <Button
            type="submit"
            variant={submitVariant}
            busy={submit.isPending}
            disabled={props.isWaiting}
          >
            {submitLabel}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
