import { useQuery } from "@tanstack/react-query";
import { EyeOff, Inbox } from "lucide-react";

import { WHOLE_LIST } from "../../api/client";
import { filmsQuery } from "../../api/films";
import { useProject } from "../../api/project";
import { readingsQuery } from "../../api/readings";
import { Badge } from "../../ui/Badge";
import { Button, ButtonLink } from "../../ui/Button";
import { formatCount } from "../../ui/format";
import { Panel } from "../../ui/Page";
import { useUrlState } from "../../ui/useUrlState";

const READINGS_SHOWN = 12;

function useOpenReadings() {
  return useQuery(readingsQuery(useProject().id, { mine: true, stage: "open", ...WHOLE_LIST }))
    .data;
}

export function QueueToggle() {
  const { params, update } = useUrlState();
  const films = useQuery(filmsQuery(useProject().id, { queue: true, page_size: 1 })).data;
  const count = (films?.count ?? 0) + (useOpenReadings()?.count ?? 0);
  const isOn = params.has("queue");
  return (
    <Button aria-pressed={isOn} onClick={() => update({ queue: isOn ? null : "true" })}>
      <Inbox /> My queue {count > 0 && <Badge tone="accent">{formatCount(count)}</Badge>}
    </Button>
  );
}

export function OpenReadings() {
  const readings = useOpenReadings();
  if (!readings?.count) return null;
  return (
    <Panel
      title="Your second readings"
      summary="Label these from scratch. The first reader's labels stay hidden until you finish."
    >
      <div className="row">
        {readings.results.slice(0, READINGS_SHOWN).map(({ id, film, film_name }) => (
          <ButtonLink key={id} to={`films/${film}`}>
            <EyeOff /> {film_name}
          </ButtonLink>
        ))}
        {readings.count > READINGS_SHOWN && (
          <span className="muted">and {formatCount(readings.count - READINGS_SHOWN)} more</span>
        )}
      </div>
    </Panel>
  );
}
