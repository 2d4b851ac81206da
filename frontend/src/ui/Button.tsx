import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";

import styles from "./Button.module.css";

export type ButtonVariant = "primary" | "plain" | "quiet" | "danger";

interface Look {
  variant?: ButtonVariant;
  className?: string;
}

export function buttonClass({ variant = "plain", className = "" }: Look = {}): string {
  return `${styles.button} ${styles[variant]} ${className}`;
}

type ButtonProps = ComponentProps<"button"> & Look & { busy?: boolean };

/** A toggle sets `aria-pressed`. */
export function Button(props: ButtonProps) {
  const { variant, className, busy, disabled, onClick, children, ...rest } = props;
  const submits = rest.type === "submit";
  return (
    <button
      type="button"
      className={buttonClass({ variant, className })}
      disabled={disabled || busy}
      // A form's event doesn't tell `useAction` that it came from the second click of a double click.
      onClick={(event) => (submits && event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy && <LoaderCircle className={styles.spinner} />}
      {children}
    </button>
  );
}

/** A button that shows only an icon; `label` is its name and its tooltip. */
export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }) {
  return (
    <Button
      variant="quiet"
      aria-label={label}
      title={label}
      className={`${styles.icon} ${className}`}
      {...rest}
    />
  );
}

export function ButtonLink({ variant, className, ...rest }: ComponentProps<typeof Link> & Look) {
  return <Link className={buttonClass({ variant, className })} {...rest} />;
}

export function IconLink({ label, ...rest }: ComponentProps<typeof Link> & { label: string }) {
  return (
    <ButtonLink
      variant="quiet"
      aria-label={label}
      title={label}
      className={styles.icon}
      {...rest}
    />
  );
}
