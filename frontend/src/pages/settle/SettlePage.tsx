import { useQuery } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";

import { useIdParam, useProject } from "../../api/project";
import { readingQuery } from "../../api/readings";
import { useUser } from "../../api/session";
import { ButtonLink } from "../../ui/Button";
import { Empty, Loaded, NotFound } from "../../ui/States";
import { usePageTitle } from "../../ui/usePageTitle";
import { filmQuery } from "../../api/films";
import type { Reading } from "./reading";
import { SettleRoom } from "./SettleRoom";

export function SettlePage() {
  const query = useQuery(readingQuery(useIdParam("readingId")));
  usePageTitle("Second reading");
  return <Loaded query={query}>{(reading) => <ReadFilm reading={reading} />}</Loaded>;
}

function ReadFilm({ reading }: { reading: Reading }) {
  const project = useProject();
  const isMine = useUser().id === reading.reader_id;
  const query = useQuery(filmQuery(reading.film));
  if (query.data && query.data.project !== project.id) return <NotFound />;
  if (reading.stage === "open") {
    const open = (
      <ButtonLink to={`/projects/${project.id}/films/${reading.film}`}>Open the film</ButtonLink>
    );
    return (
      <Empty icon={EyeOff} title="This second reading isn't finished" action={open}>
        Both readings of {reading.film_name} appear here once{" "}
        {isMine ? "you have" : `${reading.reader} has`} finished.
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {(film) => <SettleRoom key={reading.id} film={film} reading={reading} />}
    </Loaded>
  );
}
