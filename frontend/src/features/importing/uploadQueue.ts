import type { PickedFile } from "./pickedFiles";

export const PARALLEL_UPLOADS = 3;

export interface UploadFailure extends PickedFile {
  message: string;
}

export interface UploadState {
  isSending: boolean;
  totalFiles: number;
  sentFiles: number;
  totalBytes: number;
  sentBytes: number;
  failures: UploadFailure[];
}

export type Send = (
  picked: PickedFile,
  onProgress: (share: number) => void,
  signal: AbortSignal,
) => Promise<void>;

/** Sends files a few at a time. One that fails holds up no other, and can be sent again. */
export class UploadQueue {
  state: UploadState;
  private unsent: PickedFile[];
  private readonly aborter = new AbortController();
  private readonly send: Send;
  private readonly onChange: () => void;

  constructor(files: PickedFile[], send: Send, onChange: () => void) {
    this.unsent = files;
    this.send = send;
    this.onChange = onChange;
    this.state = {
      isSending: false,
      totalFiles: files.length,
      sentFiles: 0,
      totalBytes: files.reduce((sum, { file }) => sum + file.size, 0),
      sentBytes: 0,
      failures: [],
    };
  }

  /** Sends every file that has not arrived yet, and says whether all now have. */
  async run(): Promise<boolean> {
    this.update({ isSending: true, failures: [] });
    const waiting = this.unsent.values();
    const lane = async () => {
      for (const picked of waiting) {
        if (this.aborter.signal.aborted) return;
        await this.sendOne(picked);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_UPLOADS }, lane));
    this.unsent = this.state.failures;
    this.update({ isSending: false });
    return !this.aborter.signal.aborted && this.state.sentFiles === this.state.totalFiles;
  }

  abort(): void {
    this.aborter.abort();
  }

  private async sendOne(picked: PickedFile): Promise<void> {
    let countedBytes = 0;
    const count = (share: number) => {
      const bytes = Math.round(share * picked.file.size);
      this.update({ sentBytes: this.state.sentBytes + bytes - countedBytes });
      countedBytes = bytes;
    };
    try {
      await this.send(picked, count, this.aborter.signal);
      count(1);
      this.update({ sentFiles: this.state.sentFiles + 1 });
    } catch (error) {
      count(0);
      const failure = { ...picked, message: (error as Error).message };
      this.update({ failures: [...this.state.failures, failure] });
    }
  }

  private update(changes: Partial<UploadState>): void {
    this.state = { ...this.state, ...changes };
    this.onChange();
  }
}
