import { expect, test } from "vitest";

import type { JobState } from "../../api/types";
import { type RunProgress, studySecondsLeft, studyShare, studyState } from "./progress";

const inState = (state: JobState): RunProgress => ({
  state,
  train_seconds: null,
  job: { kind: "train", state, progress: 0, seconds_left: null },
});
const WAITING = inState("queued");
const DONE: RunProgress = { ...inState("succeeded"), train_seconds: 300 };
const HALFWAY: RunProgress = {
  ...inState("running"),
  job: { kind: "train", state: "running", progress: 0.5, seconds_left: 100 },
};

test.each<[JobState[], JobState]>([
  [["queued", "queued"], "queued"],
  [["succeeded", "queued"], "running"],
  [["failed", "running"], "running"],
  [["succeeded", "failed"], "failed"],
  [["succeeded", "cancelled"], "cancelled"],
  [["succeeded", "succeeded"], "succeeded"],
])("runs that are %j make a study that is %s", (states, expected) => {
  expect(studyState({ runs: states.map(inState) })).toBe(expected);
});

test("time left comes from the preset, then the live run, then a finished one", () => {
  expect(studySecondsLeft({ runs: [WAITING, WAITING] }, 150)).toBe(300);
  expect(studySecondsLeft({ runs: [HALFWAY, WAITING] }, 150)).toBe(100 + 200);
  expect(studySecondsLeft({ runs: [DONE, HALFWAY, WAITING] }, 150)).toBe(100 + 300);
});

test("time left is unknown when nothing tells it", () => {
  expect(studySecondsLeft({ runs: [WAITING] }, null)).toBeNull();
});

test("a cancelled run takes no more time", () => {
  const study = { runs: [HALFWAY, inState("cancelled")] };
  expect(studySecondsLeft(study, 150)).toBe(100);
  expect(studyShare(study)).toBe(0.75);
});
