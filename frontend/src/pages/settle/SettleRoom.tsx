import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useSearchParams } from "react-router";

import { api, ApiError, byId, unwrap } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Film, Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { Badge } from "../../ui/Badge";
import { Button, ButtonLink } from "../../ui/Button";
import { plural } from "../../ui/format";
import type { Shortcut } from "../../ui/keyboard";
import { ErrorNotice } from "../../ui/Notice";
import { pictureOf } from "../../viewer/filmPictures";
import { KeyHelp } from "../../viewer/KeyHelp";
import { Pane } from "../../viewer/Pane";
import room from "../../viewer/Room.module.css";
import { viewShortcuts } from "../../viewer/shortcuts";
import { useView } from "../../viewer/useView";
import { ViewBar } from "../../viewer/ViewBar";
import label from "../label/Label.module.css";
import { DifferenceRow } from "./DifferenceRow";
import {
  boundsOfPair,
  type Choice,
  CHOICES,
  type Reading,
  readingQuery,
  readingsOverlay,
} from "./reading";

/** A film with both its readings, for choosing between them where they differ. */
export function SettleRoom({ film, reading }: { film: Film; reading: Reading }) {
  const project = useProject();
  const queryClient = useQueryClient();
  const { pairs, stage } = reading;
  const canSettle = hasRole(project, "reviewer") && stage === "finished";
  const differences = useMemo(() => pairs.filter(({ agrees }) => !agrees), [pairs]);

  // One digit a difference, kept in the address so that a reload loses no choice.
  const [search] = useSearchParams();
  const [digits, setDigits] = useState(search.get("choices") ?? "");
  const choices = useMemo(
    () => new Map(differences.map(({ key }, at) => [key, CHOICES[Number(digits[at]) - 1]])),
    [differences, digits],
  );
  const left = [...choices.values()].filter((choice) => !choice).length;
  const [position, setPosition] = useState(0);
  const current = differences[position];

  const view = useView(film, film.window_low, film.window_high, digits && `choices=${digits}`);
  const picture = useMemo(() => pictureOf(film), [film]);
  const overlay = useMemo(
    () => readingsOverlay(pairs, choices, current, project.classes),
    [pairs, choices, current, project.classes],
  );

  const goTo = (at: number) => {
    const pair = differences[at];
    if (!pair) return;
    setPosition(at);
    view.reveal(boundsOfPair(pair));
  };
  const choose = (at: number, choice: Choice) => {
    const chosen = [...digits.padEnd(differences.length, "0")];
    chosen[at] = String(CHOICES.indexOf(choice) + 1);
    setDigits(chosen.join(""));
    const next = [chosen.indexOf("0", at), chosen.indexOf("0")].find((index) => index >= 0);
    goTo(next ?? at);
  };
  const settle = useAction({
    mutationFn: () => {
      const body = { choices: Object.fromEntries(choices) as Record<string, Choice> };
      return unwrap(api.POST("/api/readings/{id}/settle", { ...byId(reading.id), body }));
    },
    onSuccess: (settled) => {
      queryClient.setQueryData(readingQuery(reading.id).queryKey, settled);
      void queryClient.invalidateQueries({ queryKey: projectKey(project.id) });
    },
  });
  const isClash = settle.error instanceof ApiError && settle.error.status === 409;
  const clashing = isClash
    ? ((settle.error as ApiError).body as Schemas["Clash"]).clashing_ids
    : [];

  const shortcuts: Shortcut[] = [
    {
      keys: ["[", "]"],
      description: "Previous, next difference",
      repeats: true,
      run: (_, key) =>
        goTo((position + (key === "]" ? 1 : differences.length - 1)) % differences.length),
    },
  ];
  if (canSettle) {
    shortcuts.push(
      ...CHOICES.map((choice, index) => ({
        keys: [String(index + 1)],
        description: choice === "neither" ? "Take neither" : `Take the ${choice} reading`,
        run: () => current && choose(position, choice),
      })),
      {
        keys: ["Shift+S"],
        description: "Settle",
        run: () => left === 0 && !settle.isPending && settle.mutate(),
      },
    );
  }

  return (
    <div className={room.room}>
      <div className={room.filmBar}>
        <div className={room.title}>
          <h1 className="truncate" title={film.name}>
            {film.name}
          </h1>
          <Badge tone={stage === "settled" ? "good" : "accent"}>
            {stage === "settled" ? "Settled" : "Read twice"}
          </Badge>
        </div>
        <ButtonLink variant="quiet" to={`/projects/${project.id}/films/${film.id}`}>
          Open the film
        </ButtonLink>
        {!canSettle && <NextReading reading={reading} />}
        {canSettle && (
          <>
            {left > 0 && <span className="muted small">{left} left to choose</span>}
            <Button
              variant="primary"
              title="Shift+S"
              disabled={left > 0}
              busy={settle.isPending}
              onClick={() => settle.mutate()}
            >
              Settle
            </Button>
          </>
        )}
      </div>
      <div className={label.body}>
        <Pane
          label={`Film ${film.name}`}
          view={view}
          picture={picture}
          channel={0}
          overlay={overlay}
        >
          <div className={label.notice}>
            <ErrorNotice error={settle.error} />
          </div>
        </Pane>
        <aside className={label.panel} aria-label="Readings">
          <section>
            <h2>
              {plural(differences.length, "difference")}, {pairs.length - differences.length} agreed
            </h2>
            <p className={label.hint}>
              The first reading is solid, and the second, by {reading.reader}, is dashed. Grey boxes
              are agreed{canSettle && " or chosen"}.{" "}
              {stage === "finished" && !canSettle && "A reviewer will settle the differences."}
            </p>
          </section>
          <section className={label.boxes}>
            <ul aria-label="Differences">
              {differences.map((pair, at) => (
                <DifferenceRow
                  key={pair.key}
                  pair={pair}
                  number={at + 1}
                  mmPerPx={film.mm_per_px}
                  isCurrent={at === position}
                  isClashing={clashing.includes(pair.first?.id ?? "")}
                  choice={choices.get(pair.key)}
                  onShow={() => goTo(at)}
                  onChoose={canSettle ? (choice) => choose(at, choice) : undefined}
                />
              ))}
            </ul>
          </section>
        </aside>
      </div>
      <ViewBar view={view}>
        <KeyHelp
          groups={[
            { title: "Differences", shortcuts },
            { title: "View", shortcuts: viewShortcuts(view) },
          ]}
        />
      </ViewBar>
    </div>
  );
}

/** The way on: after settling, to the next to settle, and after reading, to the next to read. */
function NextReading({ reading }: { reading: Reading }) {
  const project = useProject();
  const isSettling = reading.stage === "settled" && hasRole(project, "reviewer");
  const query = isSettling
    ? { stage: "finished" as const }
    : { stage: "open" as const, mine: true };
  const params = { path: { id: project.id }, query: { ...query, page_size: 1 } };
  const { data } = useQuery({
    queryKey: [...projectKey(project.id), "reading after", reading.id, query],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/readings", { params })),
  });
  const next = data?.results[0];
  if (!next) return null;
  const path = isSettling ? `readings/${next.id}` : `films/${next.film}`;
  return (
    <ButtonLink variant="primary" to={`/projects/${project.id}/${path}`}>
      {isSettling ? "Next to settle" : "Next second reading"}
    </ButtonLink>
  );
}
