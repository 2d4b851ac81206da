import { Download, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

import { fetchFile } from "../api/files";
import { useAction } from "../api/useAction";
import { buttonClass } from "./Button";
import styles from "./Button.module.css";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./Notice";

function save(file: File) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * A link to a file that the server may refuse, as it does a damaged one. Of a plain link, the
 * browser would say only that it failed. The file is held in memory, so it must not be huge.
 */
export function DownloadLink({ href, children }: { href: string; children: ReactNode }) {
  const download = useAction({ mutationFn: () => fetchFile(href).then(save) });
  return (
    <>
      <a
        href={href}
        download
        className={buttonClass()}
        onClick={(event) => {
          event.preventDefault();
          if (event.detail < 2) download.mutate();
        }}
      >
        {download.isPending ? <LoaderCircle className={styles.spinner} /> : <Download />}
        {children}
      </a>
      {download.error && (
        <Dialog title="The file was not downloaded" onClose={download.reset}>
          <ErrorNotice error={download.error} />
        </Dialog>
      )}
    </>
  );
}
