import type { Weld } from "../../api/inspections";
import { WELD_STATES } from "../../features/inspection/words";
import { Badge } from "../../ui/Badge";

export function WeldState({ weld }: { weld: Weld }) {
  const { title, tone } = WELD_STATES[weld.state];
  return (
    <>
      <Badge tone={tone}>{title}</Badge>
      {weld.is_changed && <span className="muted small"> changed since its verdict</span>}
    </>
  );
}
