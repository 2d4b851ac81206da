import { cloneElement, type ComponentProps, type ReactElement, useId } from "react";

import styles from "./Field.module.css";

interface FieldProps {
  label: string;
  hint?: string;
  /** One input, select or textarea. */
  children: ReactElement<ComponentProps<"input">>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

type ChoiceProps = ComponentProps<"input"> & { label: string; hint?: string; aside?: string };

/** A radio button or checkbox, with a line that says what choosing it means. */
export function Choice({ label, hint, aside, ...input }: ChoiceProps) {
  const id = useId();
  return (
    <label className={styles.choice}>
      <input aria-labelledby={id} aria-describedby={`${id}-hint ${id}-aside`} {...input} />
      <span id={id} className={styles.name}>
        {label}
      </span>
      <span id={`${id}-aside`} className="muted small">
        {aside}
      </span>
      <span id={`${id}-hint`} className={`muted small ${styles.hint}`}>
        {hint}
      </span>
    </label>
  );
}
