export type FetchTile = (url: string) => Promise<ArrayBuffer>;

interface Wish {
  urls: readonly string[];
  onChange: () => void;
}

/** Browsers open six connections to a host. The spare ones keep saving from queueing behind tiles. */
const PARALLEL_REQUESTS = 4;
const RETRY_MS = 3000;

/**
 * Tiles in memory, the least recently used going first. Each pane says which tiles it wants now,
 * so those that a quick pan has left behind are never requested.
 */
export class TileCache {
  readonly #tiles = new Map<string, ArrayBuffer>();
  readonly #wishes = new Map<object, Wish>();
  readonly #loading = new Set<string>();
  readonly #resting = new Set<string>();
  readonly #failed = new Map<string, unknown>();
  #bytes = 0;

  constructor(
    private readonly fetchTile: FetchTile,
    private readonly maxBytes: number,
  ) {}

  get(url: string): ArrayBuffer | undefined {
    const tile = this.#tiles.get(url);
    if (tile) {
      this.#tiles.delete(url);
      this.#tiles.set(url, tile);
    }
    return tile;
  }

  hasFailed(url: string): boolean {
    return this.#failed.has(url);
  }

  /** Why a tile whose URL starts so has failed, if one has. */
  failureUnder(baseUrl: string): unknown {
    return [...this.#failed].findLast(([url]) => url.startsWith(`${baseUrl}/`))?.[1];
  }

  /** Replaces what `owner` wants, most urgent first. `onChange` hears of each arrival or failure. */
  want(owner: object, urls: readonly string[], onChange: () => void = () => {}): void {
    this.#wishes.set(owner, { urls, onChange });
    this.#requestMore();
  }

  release(owner: object): void {
    this.#wishes.delete(owner);
  }

  #requestMore(): void {
    for (const { urls } of this.#wishes.values()) {
      for (const url of urls) {
        if (this.#loading.size >= PARALLEL_REQUESTS) return;
        const known = this.#tiles.has(url) || this.#loading.has(url) || this.#resting.has(url);
        if (!known) void this.#load(url);
      }
    }
  }

  async #load(url: string): Promise<void> {
    this.#loading.add(url);
    try {
      this.#keep(url, await this.fetchTile(url));
      this.#failed.delete(url);
    } catch (error) {
      this.#failed.set(url, error);
      this.#resting.add(url);
      setTimeout(() => {
        this.#resting.delete(url);
        this.#requestMore();
      }, RETRY_MS);
    }
    this.#loading.delete(url);
    for (const wish of this.#wishes.values()) if (wish.urls.includes(url)) wish.onChange();
    this.#requestMore();
  }

  #keep(url: string, tile: ArrayBuffer): void {
    this.#tiles.set(url, tile);
    this.#bytes += tile.byteLength;
    if (this.#bytes <= this.maxBytes) return;
    // Dropping a wanted tile would only fetch it again, without end.
    const wanted = new Set([...this.#wishes.values()].flatMap((wish) => wish.urls));
    for (const [oldUrl, old] of this.#tiles) {
      if (this.#bytes <= this.maxBytes) return;
      if (wanted.has(oldUrl)) continue;
      this.#tiles.delete(oldUrl);
      this.#bytes -= old.byteLength;
    }
  }
}
