import { Keyboard } from "lucide-react";
import { useState } from "react";

import { IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import type { ShortcutGroup } from "../../ui/keyboard";
import { useShortcuts } from "../../ui/useShortcuts";
import styles from "./KeyHelp.module.css";

/** Makes a page's keys work, and lists them from the same table. Earlier groups take precedence. */
export function KeyHelp({ groups }: { groups: ShortcutGroup[] }) {
  const [isOpen, setOpen] = useState(false);
  const open = () => setOpen(true);
  useShortcuts([
    ...groups.flatMap((group) => group.shortcuts),
    { keys: ["?"], description: "Show the keys", run: open },
  ]);
  return (
    <>
      <IconButton label="Keys (?)" onClick={open}>
        <Keyboard />
      </IconButton>
      {isOpen && (
        <Dialog title="Keys and mouse" onClose={() => setOpen(false)}>
          <div className={styles.sheet}>
            {groups.map(({ title, shortcuts }) => (
              <section key={title}>
                <h3>{title}</h3>
                <dl>
                  {shortcuts.map(({ keys, shown = keys, description }) => (
                    <div key={shown.join()}>
                      <dt>{description}</dt>
                      <dd>
                        {shown.map((key) => (
                          <kbd key={key}>{key}</kbd>
                        ))}
                      </dd>
                    </div>
                  ))}
                </dl>
              </section>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
