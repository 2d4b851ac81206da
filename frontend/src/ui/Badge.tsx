import { FlaskConical } from "lucide-react";
import type { ComponentProps } from "react";

import styles from "./Badge.module.css";

export type Tone = "neutral" | "accent" | "good" | "warning" | "danger";

export function Badge({ tone = "neutral", ...rest }: ComponentProps<"span"> & { tone?: Tone }) {
  return <span className={styles.badge} data-tone={tone} {...rest} />;
}

export function SimulatedBadge() {
  return (
    <Badge tone="warning" title="Made by a simulator: these are not radiographs of real welds">
      <FlaskConical />
      Simulated
    </Badge>
  );
}
