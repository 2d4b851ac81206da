import { type ComponentProps, type ReactNode, useState } from "react";

import { Button, IconButton } from "./Button";

type DialogButtonProps = ComponentProps<typeof Button> & {
  dialog: (close: () => void) => ReactNode;
  /** Names a button that shows only an icon. */
  iconLabel?: string;
};

/** A button that opens a dialog. */
export function DialogButton({ dialog, iconLabel, ...rest }: DialogButtonProps) {
  const [isOpen, setIsOpen] = useState(false);
  const button = { ...rest, "aria-haspopup": "dialog" as const, onClick: () => setIsOpen(true) };
  return (
    <>
      {iconLabel ? <IconButton label={iconLabel} {...button} /> : <Button {...button} />}
      {isOpen && dialog(() => setIsOpen(false))}
    </>
  );
}
