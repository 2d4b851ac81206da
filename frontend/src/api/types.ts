import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** The query parameters that a route takes with GET. */
export type QueryOf<Path extends keyof paths> = paths[Path] extends {
  get: { parameters: { query?: infer Query } };
}
  ? NonNullable<Query>
  : never;

export type Session = Schemas["Session"];
export type Project = Schemas["Project"];
export type Role = Project["role"];
export type DefectClass = Project["classes"][number];
export type Recipe = Schemas["Recipe"];
export type Film = Schemas["Film"] & {
  /** Set while the film is shown as a snapshot froze it. Its pictures are asked for likewise. */
  snapshot?: number;
};
export type Split = NonNullable<Film["split"]>;
export type Revision = Schemas["Revision"];
export type Job = Schemas["Job"];
export type JobState = Job["state"];
export type Import = Schemas["Import"];
export type Snapshot = Schemas["Snapshot"];
export type Study = Schemas["Study"];
export type StudyDetail = Schemas["StudyDetail"];
export type Run = Schemas["Run"];
export type Scores = Schemas["Scores"];
export type RunDetail = Schemas["RunDetail"];
export type Preset = Schemas["Preset"];
export type SavedPreset = Schemas["SavedPreset"];
export type Setting = Schemas["Setting"];
export type Detector = Schemas["Detector"];
export type StudyOrder = Schemas["NewStudyRequest"];
export type ImportItem = Schemas["ImportItem"];
export type Member = Schemas["Member"];
export type Token = Schemas["Token"];
export type Account = Schemas["Account"];
export type AccountChanges = Schemas["PatchedUserChangeRequest"];
export type ImportOrder = Schemas["ImportStartRequest"];
export type Promotion = Schemas["Promotion"];
export type PromotionPlan = Schemas["PromotionPlan"];
export type ModelProposal = Schemas["ModelProposal"];
export type ExportOrder = Schemas["ExportRequest"];
export type Health = Schemas["Health"];
export type Activity = Schemas["Activity"];
