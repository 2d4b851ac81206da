import { Link } from "react-router";

import styles from "./CountLink.module.css";
import { formatCount } from "./format";

interface CountLinkProps {
  count: number;
  to: string;
  /** What was counted, for those who can't see the table's headings. */
  what: string;
}

/** A figure that opens the things it counts. */
export function CountLink({ count, to, what }: CountLinkProps) {
  if (count === 0) return <span className="muted">0</span>;
  return (
    <Link to={to} className={styles.count} aria-label={`${formatCount(count)} ${what}`}>
      {formatCount(count)}
    </Link>
  );
}
