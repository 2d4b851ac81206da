import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { useProject } from "../../api/project";
import type { Detector, Preset, Recipe } from "../../api/types";
import { Button } from "../../ui/Button";
import { Choice, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { formatDuration } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { Segmented } from "../../ui/Segmented";
import { Loaded } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { recipesQuery } from "../../api/recipeQueries";
import {
  countsUpTo,
  describePlan,
  MAX_FOLDS,
  MAX_SEEDS,
  SEEDS_FOR_A_VERDICT,
} from "../../features/studies/plan";
import { usePresets, useTakeSnapshot } from "../../features/studies/queries";
import { SplitDialog } from "./SplitDialog";
import styles from "./Training.module.css";

const DETECTORS = {
  yolo: {
    summary: "Trains the same detector on each recipe, then scores each on welds it never saw.",
    recipes: ["raw", "typical", "proposed"],
    seeds: SEEDS_FOR_A_VERDICT,
    cropHint: "The detector sees only each film's weld region. The paper preset always crops.",
  },
  classic: {
    summary:
      "Cuts out candidates and classifies their shapes, in a recipe's first channel. It trains in seconds, so it makes a good first model.",
    recipes: ["raw"],
    seeds: 1,
    cropHint: "Candidates outside each film's weld region are dropped.",
  },
};
const DETECTOR_OPTIONS = [
  ["yolo", "YOLO"],
  ["classic", "Classic"],
] as const;

export function NewStudy() {
  const project = useProject();
  const { params, update } = useUrlState();
  const detector = params.get("detector") === "classic" ? "classic" : "yolo";
  const presets = usePresets(detector);
  const recipes = useQuery(recipesQuery(project.id));
  return (
    <Panel
      title="New study"
      summary={DETECTORS[detector].summary}
      actions={
        <Segmented
          label="Detector"
          value={detector}
          options={DETECTOR_OPTIONS}
          onChange={(detector) => update({ detector }, { replace: true })}
        />
      }
    >
      <Loaded query={presets}>
        {(presets) => (
          <Loaded query={recipes}>
            {(recipes) => <StudyForm key={detector} {...{ detector, presets, recipes }} />}
          </Loaded>
        )}
      </Loaded>
    </Panel>
  );
}

interface StudyFormProps {
  detector: Detector;
  presets: Preset[];
  recipes: Recipe[];
}

function StudyForm({ detector, presets, recipes }: StudyFormProps) {
  const defaults = DETECTORS[detector];
  const project = useProject();
  const [preset, setPreset] = useState(project.simulated ? "demo" : "quick");
  const [ticked, setTicked] = useState(defaults.recipes);
  const [seeds, setSeeds] = useState(defaults.seeds);
  const [beadCrop, setBeadCrop] = useState(false);
  const [folds, setFolds] = useState(0);
  const snapshot = useTakeSnapshot();

  const chosen = recipes.map(({ name }) => name).filter((name) => ticked.includes(name));
  const order = { detector, preset, recipes: chosen, seeds, folds, bead_crop: beadCrop };
  const secondsPerRun = presets.find(({ name }) => name === preset)?.estimated_seconds ?? null;

  return (
    <>
      <Form onSubmit={() => snapshot.mutate({})}>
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
          hint={defaults.cropHint}
          checked={beadCrop}
          onChange={({ target }) => setBeadCrop(target.checked)}
        />
        <div className={styles.columns}>
          <Field
            label="Seeds"
            hint="A verdict wants three seeds: with one, there is no telling a difference from luck. You can add more later."
          >
            <select value={seeds} onChange={({ target }) => setSeeds(Number(target.value))}>
              {countsUpTo(MAX_SEEDS).map((count) => (
                <option key={count}>{count}</option>
              ))}
            </select>
          </Field>
          <Field
            label="Score on"
            hint="Cross-validation tests every weld once, at the cost of a run for each fold. Use it when you have few welds."
          >
            <select value={folds} onChange={({ target }) => setFolds(Number(target.value))}>
              <option value={0}>The test welds</option>
              {countsUpTo(MAX_FOLDS)
                .slice(1)
                .map((count) => (
                  <option key={count} value={count}>
                    Every weld: cross-validation in {count} folds
                  </option>
                ))}
            </select>
          </Field>
        </div>
        <ErrorNotice error={snapshot.error} />
        <div className={styles.launch}>
          <span role="status" className="push-right">
            {chosen.length > 0 ? describePlan(order, secondsPerRun) : "Choose at least one recipe"}
          </span>
          <Button
            type="submit"
            variant="primary"
            disabled={chosen.length === 0}
            busy={snapshot.isPending}
          >
            Review the split…
          </Button>
        </div>
      </Form>
      {snapshot.data && (
        <SplitDialog
          taken={snapshot.data}
          order={order}
          secondsPerRun={secondsPerRun}
          onClose={() => snapshot.reset()}
        />
      )}
    </>
  );
}
