import type { WeldDetail } from "../../api/inspections";
import styles from "./Figures.module.css";
import { describeSpan, FIGURES } from "./words";

interface FiguresProps {
  figures: WeldDetail["findings"]["figures"];
  isCompact?: boolean;
}

/** A weld's figures beside the team's limits. */
export function Figures({ figures, isCompact }: FiguresProps) {
  return (
    <dl className={isCompact ? styles.compact : styles.figures}>
      {FIGURES.map(({ name, title, short, unit }) => {
        const { value, limit, is_over, start, end, film } = figures[name];
        const isUnknown = value === 0 && figures.unmeasured.length > 0;
        return (
          <div key={name}>
            <dt>{isCompact ? short : title}</dt>
            <dd data-over={is_over}>
              <b>{isUnknown ? "No scale" : `${value} ${unit}`}</b>
              {limit !== null && ` ${is_over ? "over" : "limit"} ${limit}`}
            </dd>
            {!isCompact && start !== null && end !== null && (
              <dd className="small">
                {describeSpan({ start, end }, "mm")}
                {film && ` on ${film}`}
              </dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}
