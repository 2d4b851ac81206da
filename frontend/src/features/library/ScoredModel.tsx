import type { StudyDetail } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { Facts } from "./Facts";
import { groupMapping, shortHash, UNKNOWN_PICTURES } from "./words";

export function UnknownPicturesNotice({ study }: { study: StudyDetail }) {
  return !study.pictures_known && <Notice tone="warning">{UNKNOWN_PICTURES}</Notice>;
}

/** The classes that a library model was scored with, whatever the project maps by now. */
export function ScoredMapping({ study }: { study: StudyDetail }) {
  const model = study.library_model;
  if (!model) return null;
  const groups = groupMapping(study.class_mapping);
  return (
    <Panel
      title="Classes"
      summary={`Each class that is scored, and the classes of ${model.name} (SHA-256 ${shortHash(model.sha256)}) that count as it.`}
    >
      <Facts facts={groups.map(([ours, theirs]) => [ours ?? "Left out", theirs.join(", ")])} />
    </Panel>
  );
}
