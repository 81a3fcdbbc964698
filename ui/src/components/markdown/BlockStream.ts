/** Cuts growing Markdown into blocks that will not change again, and the tail that still may. */

/** A list longer than this is cut between its items, so that the tail stays short. */
const LONG_LIST = 600;

export class BlockStream {
  /** Replaced, never changed in place, so that React can tell by identity. */
  settled: readonly string[] = [];
  tail = "";
  /** How much of the tail is whole lines that have been looked at. */
  private scanned = 0;
  private fence: string | null = null;
  private afterBlank = false;

  append(text: string): void {
    this.tail += text;
    for (let end; (end = this.tail.indexOf("\n", this.scanned)) >= 0;) {
      const line = this.tail.slice(this.scanned, end);
      if (this.scanned > 0 && this.startsBlock(line)) {
        this.settled = [...this.settled, this.tail.slice(0, this.scanned)];
        this.tail = this.tail.slice(this.scanned);
        this.scanned = 0;
      }
      this.scanned += line.length + 1;
      this.afterBlank = line.trim() === "";
      const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
      if (fence && !this.fence) this.fence = fence;
      else if (fence && this.fence && fence.startsWith(this.fence) && line.trim() === fence) this.fence = null;
    }
  }

  private startsBlock(line: string): boolean {
    if (this.fence || !/^\S/.test(line)) return false;
    if (/^(?:[-*+]|\d+[.)]) /.test(line)) return this.scanned > LONG_LIST;
    return this.afterBlank || /^#{1,6} /.test(line);
  }
}
