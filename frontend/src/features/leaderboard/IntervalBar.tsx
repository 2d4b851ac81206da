import type { Figure } from "./ranking";
import styles from "./Leaderboard.module.css";

interface IntervalBarProps {
  estimate: Pick<Figure, "value" | "low" | "high">;
  /** For a difference: the bar runs this far to each side of zero. Otherwise from 0 to 1. */
  reach?: number;
}

/** Draws what the text beside it says. */
export function IntervalBar({ estimate: { value, low, high }, reach }: IntervalBarProps) {
  if (value === null) return null;
  const percent = (at: number) => 100 * (reach ? (at / reach + 1) / 2 : at);
  return (
    <span aria-hidden className={styles.bar}>
      {low !== null && high !== null && (
        <span
          className={styles.span}
          style={{ left: `${percent(low)}%`, width: `${percent(high) - percent(low)}%` }}
        />
      )}
      {reach !== undefined && <span className={styles.zero} />}
      <span className={styles.point} style={{ left: `${percent(value)}%` }} />
    </span>
  );
}
