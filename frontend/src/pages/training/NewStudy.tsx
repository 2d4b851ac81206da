import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, byId, unwrap } from "../../api/client";
import { projectKey, useProject } from "../../api/project";
import type { Preset, Recipe } from "../../api/types";
import { Button } from "../../ui/Button";
import { Choice, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { formatDuration, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { ErrorNotice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { usePresets, useStartStudy } from "./queries";
import { SnapshotSplit, SnapshotWarnings } from "./SnapshotSplit";
import styles from "./Training.module.css";

const DEFAULT_RECIPES = ["raw", "typical", "proposed"];
const MAX_SEEDS = 20;

export function NewStudy() {
  const project = useProject();
  const presets = usePresets();
  const recipes = useQuery({
    queryKey: [...projectKey(project.id), "recipes"],
    queryFn: () => unwrap(api.GET("/api/projects/{id}/recipes", byId(project.id))),
  });
  return (
    <Panel
      title="New study"
      summary="Trains the same detector on each recipe, then scores each on welds it never saw."
    >
      <Loaded query={presets}>
        {(presets) => (
          <Loaded query={recipes}>
            {(recipes) => <StudyForm presets={presets} recipes={recipes} />}
          </Loaded>
        )}
      </Loaded>
    </Panel>
  );
}

function StudyForm({ presets, recipes }: { presets: Preset[]; recipes: Recipe[] }) {
  const project = useProject();
  const [preset, setPreset] = useState(project.simulated ? "demo" : "quick");
  const [ticked, setTicked] = useState(DEFAULT_RECIPES);
  const [seeds, setSeeds] = useState(1);
  const [beadCrop, setBeadCrop] = useState(false);
  const start = useStartStudy();
  const snapshot = useMutation({
    mutationFn: () => unwrap(api.POST("/api/projects/{id}/snapshots", byId(project.id))),
  });

  const chosen = recipes.map(({ name }) => name).filter((name) => ticked.includes(name));
  const runCount = chosen.length * seeds;
  const secondsPerRun = presets.find(({ name }) => name === preset)?.estimated_seconds;
  const duration = secondsPerRun ? `about ${formatDuration(secondsPerRun * runCount)}` : "hours";
  const plan = `${plural(runCount, "run")}, ${duration} without a GPU`;
  const unreadCount = project.film_count - project.read_count;

  return (
    <>
      <Form onSubmit={() => snapshot.mutate()}>
        <div className={styles.columns}>
          <fieldset>
            <legend>Preset</legend>
            {presets.map(({ name, description, estimated_seconds: seconds }) => (
              <Choice
                key={name}
                type="radio"
                name="preset"
                label={name}
                hint={description}
                aside={`${seconds ? formatDuration(seconds) : "hours"} per run`}
                checked={name === preset}
                onChange={() => setPreset(name)}
              />
            ))}
          </fieldset>
          <fieldset>
            <legend>Recipes</legend>
            {recipes.map(({ name, description }) => (
              <Choice
                key={name}
                type="checkbox"
                label={name}
                hint={description}
                checked={chosen.includes(name)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...chosen, name] : chosen.filter((n) => n !== name))
                }
              />
            ))}
          </fieldset>
        </div>
        <Choice
          type="checkbox"
          label="Crop to the weld bead"
          hint="The detector sees only each film's weld region. The paper preset always crops."
          checked={beadCrop}
          onChange={({ target }) => setBeadCrop(target.checked)}
        />
        <ErrorNotice error={snapshot.error} />
        <div className={styles.launch}>
          <Field label="Seeds" hint="Repeat each recipe to see how much of a difference is luck.">
            <select value={seeds} onChange={({ target }) => setSeeds(Number(target.value))}>
              {Array.from({ length: MAX_SEEDS }, (_, index) => (
                <option key={index}>{index + 1}</option>
              ))}
            </select>
          </Field>
          <span role="status" className="push-right">
            {runCount > 0 ? plan : "Choose at least one recipe"}
          </span>
          <Button
            type="submit"
            variant="primary"
            disabled={runCount === 0}
            busy={snapshot.isPending}
          >
            Review the split…
          </Button>
        </div>
      </Form>
      {snapshot.data && (
        <FormDialog
          title={`Train on snapshot ${snapshot.data.number}`}
          submitLabel="Start training"
          onSubmit={() =>
            start.mutateAsync({
              preset,
              recipes: chosen,
              seeds,
              bead_crop: beadCrop,
              snapshot: snapshot.data.id,
            })
          }
          onClose={() => snapshot.reset()}
        >
          <p className="muted">
            The read films and their labels, frozen as they are now.
            {unreadCount > 0 && ` It leaves out ${plural(unreadCount, "film")} not yet read.`}
          </p>
          <SnapshotSplit snapshot={snapshot.data} />
          <SnapshotWarnings snapshot={snapshot.data} />
          <p>{plan}.</p>
        </FormDialog>
      )}
    </>
  );
}
