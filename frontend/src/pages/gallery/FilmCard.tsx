import { ArchiveRestore, Check, CircleDashed, Columns3, Pencil, Trash2 } from "lucide-react";
import { Link } from "react-router";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { Badge, SimulatedBadge } from "../../ui/Badge";
import { Button, IconButton, IconLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { plural, SPLIT_NAMES } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { isStrip, thumbnailUrl } from "./films";
import styles from "./Gallery.module.css";

interface FilmCardProps {
  film: Film;
  isBinned: boolean;
  /** Moves the film into the bin, or out of it. */
  onMove: () => void;
}

export function FilmCard({ film, isBinned, onMove }: FilmCardProps) {
  const project = useProject();
  const url = `/projects/${project.id}/films/${film.id}`;
  const canMove = hasRole(project, "reviewer");
  const aspect = film.width / film.height;
  return (
    <li className={styles.card} data-strip={isStrip(film)}>
      <div className={styles.picture} style={{ aspectRatio: Math.max(aspect, 1) }}>
        <img src={thumbnailUrl(film)} alt="" loading="lazy" draggable={false} />
        {film.outside_count > 0 && (
          <span className={styles.outside}>
            <Badge tone="warning">{plural(film.outside_count, "label")} outside the region</Badge>
          </span>
        )}
      </div>
      <div className={styles.caption}>
        <span className={styles.name}>
          {isBinned ? film.name : <Link to={url}>{film.name}</Link>}
          {film.simulated && !project.simulated && <SimulatedBadge />}
        </span>
        <span className={`truncate ${styles.weld}`}>{film.weld && `Weld ${film.weld}`}</span>
        <Reading film={film} />
        <span className={styles.split}>
          {film.split && <Badge>{SPLIT_NAMES[film.split]}</Badge>}
        </span>
      </div>
      {isBinned ? (
        canMove && (
          <Button className={styles.restore} onClick={onMove}>
            <ArchiveRestore /> Restore
          </Button>
        )
      ) : (
        <div className={styles.tools}>
          <IconLink to={`${url}/compare`} label={`Compare recipes on ${film.name}`}>
            <Columns3 />
          </IconLink>
          {hasRole(project, "labeller") && (
            <DialogButton
              iconLabel={`Edit the name or weld of ${film.name}`}
              dialog={(close) => <EditFilm film={film} onClose={close} />}
            >
              <Pencil />
            </DialogButton>
          )}
          {canMove && (
            <IconButton label={`Move ${film.name} to the bin`} onClick={onMove}>
              <Trash2 />
            </IconButton>
          )}
        </div>
      )}
    </li>
  );
}

/** "Read and clean" is a finding, and must never look like "not read". */
function Reading({ film }: { film: Film }) {
  const labels = film.label_count > 0 && plural(film.label_count, "label");
  return (
    <span className={styles.reading} data-read={film.is_read}>
      {film.is_read ? <Check /> : <CircleDashed />}
      {film.is_read ? `Read, ${labels || "clean"}` : labels ? `Not read, ${labels}` : "Not read"}
    </span>
  );
}

function EditFilm({ film, onClose }: { film: Film; onClose: () => void }) {
  const refresh = useRefresh(projectKey(film.project));
  const save = (value: FormValues) => {
    const body = { name: value("name"), weld: value("weld") };
    return unwrap(api.PATCH("/api/films/{id}", { ...byId(film.id), body })).then(refresh);
  };
  return (
    <FormDialog title="Edit film" submitLabel="Save" onSubmit={save} onClose={onClose}>
      <Field label="Name">
        <input name="name" autoComplete="off" defaultValue={film.name} required />
      </Field>
      <Field
        label="Weld"
        hint="Films of one weld stay in one split, so that a detector is never tested on a weld it trained on."
      >
        <input name="weld" autoComplete="off" defaultValue={film.weld} />
      </Field>
    </FormDialog>
  );
}
