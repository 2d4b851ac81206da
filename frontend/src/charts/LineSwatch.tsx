import styles from "./Chart.module.css";
import type { LineStyle } from "./lineStyle";

export function LineSwatch({ style }: { style: LineStyle }) {
  return (
    <svg width={26} height={8} aria-hidden className={styles.swatch}>
      <path d="M0 4h26" stroke={style.colour} strokeWidth={2} strokeDasharray={style.dash.join()} />
    </svg>
  );
}
