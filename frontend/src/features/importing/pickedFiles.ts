/** A file, with its path inside the folder that it came in. */
export interface PickedFile {
  file: File;
  path: string;
}

export function fromInput(files: FileList): PickedFile[] {
  return [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
}

/** Every file of a drop, at any depth. Call this in the drop event: the items die with it. */
export async function fromDrop(items: Iterable<DataTransferItem>): Promise<PickedFile[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return walk(entry);
    const file = item.getAsFile();
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function walk(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.replace(/^\//, "") }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: PickedFile[][] = [];
  // A reader gives at most 100 entries a call, and none once it is done.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(walk))));
  }
}
