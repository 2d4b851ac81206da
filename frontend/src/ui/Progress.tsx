import styles from "./Progress.module.css";

/** A bar for `value` in 0..1. */
export function Progress({ value, label }: { value: number; label: string }) {
  return <progress className={styles.bar} value={value} aria-label={label} />;
}
