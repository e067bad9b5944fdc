const FIRST_BLOCK = 16;
const LARGEST_BLOCK = 4096;

/**
 * Runs a loop over `0…count` as many short calls. Engines compile a function that has already returned sooner
 * and better than one that is stuck in its first long loop, and a command often makes just one pass.
 */
export function inBlocks(count: number, visit: (first: number, last: number) => void): void {
  for (
    let first = 0, size = FIRST_BLOCK;
    first < count;
    first += size, size = Math.min(2 * size, LARGEST_BLOCK)
  ) {
    visit(first, Math.min(count, first + size));
  }
}
