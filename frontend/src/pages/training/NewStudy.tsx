import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { useProject } from "../../api/project";
import type { Preset, Recipe } from "../../api/types";
import { Button } from "../../ui/Button";
import { Choice, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { formatDuration } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { recipesQuery } from "../../viewer/recipeQueries";
import { countsUpTo, describePlan, MAX_FOLDS, MAX_SEEDS, SEEDS_FOR_A_VERDICT } from "./plan";
import { usePresets, useTakeSnapshot } from "./queries";
import { SplitDialog } from "./SplitDialog";
import styles from "./Training.module.css";

const DEFAULT_RECIPES = ["raw", "typical", "proposed"];

export function NewStudy() {
  const project = useProject();
  const presets = usePresets();
  const recipes = useQuery(recipesQuery(project.id));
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
  const [seeds, setSeeds] = useState(SEEDS_FOR_A_VERDICT);
  const [beadCrop, setBeadCrop] = useState(false);
  const [folds, setFolds] = useState(0);
  const snapshot = useTakeSnapshot();

  const chosen = recipes.map(({ name }) => name).filter((name) => ticked.includes(name));
  const order = { preset, recipes: chosen, seeds, folds, bead_crop: beadCrop };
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
          hint="The detector sees only each film's weld region. The paper preset always crops."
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
