import { FolderUp, ImageUp, Upload } from "lucide-react";
import { createContext, type DragEvent, type ReactNode, use, useRef, useState } from "react";

import { hasRole, useProject } from "../../api/project";
import { useAction } from "../../api/useAction";
import { Button, type ButtonVariant } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { Empty, Loading } from "../../ui/States";
import styles from "./Import.module.css";
import { type ForWeld, ImportDialog, InspectionImportDialog } from "./ImportDialog";
import { fromDrop, fromInput, type PickedFile } from "./pickedFiles";

const OfferFiles = createContext<(files: PickedFile[]) => void>(() => {});

interface DropAnywhereProps extends ForWeld {
  /** Whether the films are handed in for inspection. */
  inspect?: boolean;
  children: ReactNode;
}

/** Takes files that are dropped anywhere on its children, or chosen with a picker among them. */
export function DropAnywhere({ children, inspect, weld }: DropAnywhereProps) {
  const project = useProject();
  const [isOver, setIsOver] = useState(false);
  const offer = useAction({ mutationFn: (files: Promise<PickedFile[]>) => files, gcTime: 0 });
  const close = () => offer.reset();
  if (!hasRole(project, "labeller")) return children;

  const onDragOver = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setIsOver(true);
  };
  const onDrop = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setIsOver(false);
    offer.mutate(fromDrop(event.dataTransfer.items));
  };
  const problem = offer.error?.message ?? (offer.data?.length === 0 && "The folder is empty.");
  return (
    <div className={styles.target} onDragEnter={onDragOver} onDragOver={onDragOver} onDrop={onDrop}>
      <OfferFiles value={(files) => offer.mutate(Promise.resolve(files))}>{children}</OfferFiles>
      {isOver && (
        <div className={styles.veil} onDragLeave={() => setIsOver(false)}>
          <Empty
            icon={Upload}
            title={
              weld ? `Drop to add to weld ${weld.name}` : `Drop to import into ${project.name}`
            }
          />
        </div>
      )}
      {offer.isPending && (
        <div className={styles.veil}>
          <Loading label="Listing the files…" />
        </div>
      )}
      {problem ? (
        <Dialog title="Nothing to import" onClose={close}>
          <Notice tone="warning">{problem}</Notice>
        </Dialog>
      ) : (
        offer.data &&
        (inspect ? (
          <InspectionImportDialog files={offer.data} weld={weld} onClose={close} />
        ) : (
          <ImportDialog files={offer.data} onClose={close} />
        ))
      )}
    </div>
  );
}

export function DropZone() {
  return (
    <div className={styles.zone}>
      <Empty
        icon={Upload}
        title="Drop films, a folder or a zip here"
        action={<FilePickers variant="primary" />}
      >
        Radiographs alone, or with labels from YOLO, COCO, VOC, CVAT, LabelMe, Label Studio, CSV or
        masks. You see a preview before any label is stored. A <code>welds.csv</code> among them
        says which weld each film shows.
      </Empty>
    </div>
  );
}

export function FilePickers({ variant }: { variant?: ButtonVariant }) {
  return (
    <>
      <FilePicker label="Add files" variant={variant} />
      <FilePicker label="Add a folder" isFolder />
    </>
  );
}

export function FilePicker(props: { label: string; variant?: ButtonVariant; isFolder?: boolean }) {
  const offerFiles = use(OfferFiles);
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant={props.variant} onClick={() => input.current?.click()}>
        {props.isFolder ? <FolderUp /> : <ImageUp />} {props.label}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(props.isFolder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          if (target.files) offerFiles(fromInput(target.files));
          // Otherwise choosing the same files again would go unnoticed.
          target.value = "";
        }}
      />
    </>
  );
}
