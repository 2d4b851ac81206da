import { useMemo } from "react";

import { isActive } from "../../api/jobs";
import { useProject } from "../../api/project";
import type { DefectClass, Film, Recipe } from "../../api/types";
import { labelMark } from "../../editor/labelOverlay";
import type { LabelStore } from "../../editor/labelStore";
import { Button } from "../../ui/Button";
import { Progress } from "../../ui/Progress";
import { pictureOf } from "../../viewer/filmPictures";
import { drawMarks, type Mark } from "../../viewer/marks";
import { Pane } from "../../viewer/Pane";
import type { Overlay } from "../../viewer/paneRenderer";
import type { View } from "../../viewer/view";
import styles from "./Compare.module.css";
import type { Prediction, usePictures } from "./queries";
import type { PaneSetting } from "./settings";

const CHANNELS = [null, 0, 1, 2];

interface RecipePaneProps {
  number: number;
  setting: PaneSetting;
  onChange: (setting: PaneSetting) => void;
  film: Film;
  store: LabelStore;
  view: View;
  recipes: Recipe[];
  pictures: ReturnType<typeof usePictures>;
  predictions: Prediction[] | undefined;
  threshold: number;
}

export function RecipePane(props: RecipePaneProps) {
  const {
    number,
    setting,
    onChange,
    film,
    store,
    view,
    recipes,
    pictures,
    predictions,
    threshold,
  } = props;
  const { classes } = useProject();
  const { recipe: name, channel } = setting;
  const recipe = recipes.find((recipe) => recipe.name === name);
  const isReady = pictures.data?.ready.includes(name) ?? false;
  const picture = useMemo(() => (isReady ? pictureOf(film, name) : null), [isReady, film, name]);

  // The first seed, and not the best, which would flatter the recipe.
  const run = useMemo(
    () => predictions?.filter((run) => run.recipe === name).toSorted((a, b) => a.seed - b.seed)[0],
    [predictions, name],
  );
  const overlay = useMemo((): Overlay => {
    const detections = (run?.detections ?? [])
      .filter(({ score }) => score >= threshold)
      .toSorted((a, b) => b.score - a.score)
      .map((detection) => detectionMark(detection, classes));
    return {
      sources: [store.labels],
      draw: (surface) => {
        const labels = store.labels.get().boxes.map((box) => labelMark(box, classes));
        drawMarks(surface, [...labels, ...detections]);
      },
    };
  }, [run, threshold, classes, store]);

  const caption = channel === null ? recipe?.description : recipe?.channels[channel];
  return (
    <section className={styles.pane} aria-label={`Pane ${number}`}>
      <header>
        <select
          aria-label="Recipe"
          value={name}
          onChange={({ target }) => onChange({ ...setting, recipe: target.value })}
        >
          {recipes.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <div className={styles.channels} role="group" aria-label="Channel">
          <span aria-hidden>Channel</span>
          {CHANNELS.map((choice) => (
            <Button
              key={String(choice)}
              variant="quiet"
              aria-pressed={choice === channel}
              aria-label={choice === null ? "All channels" : `Channel ${choice + 1}`}
              title={
                choice === null ? "Channels 1, 2, 3 as red, green, blue" : recipe?.channels[choice]
              }
              onClick={() => onChange({ ...setting, channel: choice })}
            >
              {choice === null ? "All" : choice + 1}
            </Button>
          ))}
        </div>
        <span className={`truncate ${styles.caption}`} title={caption}>
          {caption}
        </span>
      </header>
      <Pane
        label={`Recipe ${name}`}
        view={view}
        picture={picture}
        channel={channel}
        overlay={overlay}
      >
        {!isReady && <Preparing name={name} pictures={pictures} />}
        {isReady && predictions && predictions.length > 0 && (
          <p className={styles.found}>{describeDetections(run, threshold)}</p>
        )}
      </Pane>
    </section>
  );
}

/** A class may have been added or moved since the run, so its name decides and not its index. */
function detectionMark(detection: Prediction["detections"][number], classes: DefectClass[]): Mark {
  const defectClass = classes.find(({ name }) => name === detection.class_name);
  const mark = labelMark({ ...detection, class_id: defectClass?.id ?? null }, classes);
  const tag = [defectClass ? mark.tag : detection.class_name, detection.score.toFixed(2)];
  return { ...mark, tag: tag.filter(Boolean).join(" · "), dashed: true };
}

function describeDetections(run: Prediction | undefined, threshold: number): string {
  if (!run) return "This study has no scored run with this recipe";
  const scores = run.detections.map(({ score }) => score);
  if (scores.length === 0) return `Run ${run.run}: no detections`;
  const shown = scores.filter((score) => score >= threshold).length;
  const summary = `Run ${run.run}: ${shown} of ${scores.length} detections`;
  return shown > 0
    ? summary
    : `${summary}; the best scores ${scores.reduce((a, b) => Math.max(a, b)).toFixed(2)}`;
}

function Preparing({ name, pictures }: Pick<RecipePaneProps, "pictures"> & { name: string }) {
  const job = pictures.isPlaceholderData ? null : pictures.data?.job;
  const jobProblem = job && !isActive(job.state) && (job.error || "Preprocessing was cancelled.");
  const problem = pictures.error?.message ?? jobProblem;
  if (problem) {
    return (
      <div role="alert" className={styles.preparing}>
        <p>{problem}</p>
        <Button onClick={() => void pictures.refetch()}>Try again</Button>
      </div>
    );
  }
  if (!job) return null;
  return (
    <div role="status" className={styles.preparing}>
      <p>{job.state === "queued" ? "Waiting for a worker…" : `Preparing ${name}…`}</p>
      <Progress value={job.progress} label="Preprocessing" />
    </div>
  );
}
