import { useState } from "react";

import { hasRole, useProject } from "../../api/project";
import type { Import } from "../../api/types";
import { Button, ButtonLink } from "../../ui/Button";
import { Choice } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { classMapOf, type Mapping } from "./classMap";
import { ClassMapping } from "./ClassMapping";
import styles from "./Import.module.css";
import { describeFaults } from "./outcomes";
import type { Start } from "./uploads";

/** What an import would do, and the choices to make before it does. */
export function Review({ item, onStart }: { item: Import; onStart: Start }) {
  const project = useProject();
  const canEdit = hasRole(project, "labeller");
  const { formats = [], classes = [], outlines, films_with_details } = item.found ?? {};
  const { stored, labelled, duplicate, clashes } = item.counts;
  const [mappings, setMappings] = useState(() =>
    classes.map((found): Mapping => ({ ...found, fate: "keep", other: "" })),
  );
  const figures = Object.entries({
    "New films": stored,
    "Films that get labels": labelled,
    "Boxes found": classes.reduce((sum, { boxes }) => sum + boxes, 0),
    "Polygons made into boxes": outlines || undefined,
    "Films with listed details": films_with_details || undefined,
    "Films already here": duplicate || undefined,
  });
  const faults = describeFaults(item);
  return (
    <Panel title="Preview" summary="Nothing is stored until you confirm.">
      <dl className={styles.figures}>
        <div>
          <dt>{formats.length > 1 ? "Label formats" : "Label format"}</dt>
          <dd>{formats.join(", ") || "None"}</dd>
        </div>
        {figures.map(
          ([name, count]) =>
            count !== undefined && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{formatCount(count)}</dd>
              </div>
            ),
        )}
      </dl>
      {faults && (
        <Notice tone="warning">{faults} See “File by file” below. The rest can be imported.</Notice>
      )}
      <Form
        onSubmit={(value) =>
          onStart.mutate({ class_map: classMapOf(mappings), replace: value("replace") === "on" })
        }
      >
        <fieldset className="stack" disabled={!canEdit}>
          {mappings.length > 0 && <ClassMapping mappings={mappings} onChange={setMappings} />}
          {clashes > 0 && (
            <div className="stack tight">
              <h3>{plural(clashes, "clash", "clashes")}</h3>
              <Choice
                type="checkbox"
                name="replace"
                label="Replace what the project has"
                hint="Some films already have other labels or details, listed below. They keep their own unless you tick this."
              />
            </div>
          )}
        </fieldset>
        {canEdit && (
          <div className="row end">
            <ButtonLink to={`/projects/${project.id}/imports`}>Not now</ButtonLink>
            <Button type="submit" variant="primary" busy={onStart.isPending}>
              Confirm import
            </Button>
          </div>
        )}
      </Form>
    </Panel>
  );
}
