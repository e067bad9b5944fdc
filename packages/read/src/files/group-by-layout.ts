import { QueryFailure } from "../duckdb/database";
import type { Layout, LogFile } from "./table";

/** After this many files alike, the next ones probably are too. */
const TELLING_RUN = 4;

interface Group {
  layout: Layout;
  files: LogFile[];
}

async function areAlike({ layout, files: [first] }: Group, files: readonly LogFile[]): Promise<boolean> {
  if (!layout.isSharedBy || files.some(({ format }) => format !== first.format)) return false;
  return layout.isSharedBy(files).catch((error) => {
    // Looking at each file in turn then names the one at fault.
    if (error instanceof QueryFailure) return false;
    throw error;
  });
}

/** Files by their layout. A run of files that are alike is doubled by one look at as many more. */
export async function groupByLayout(
  files: readonly LogFile[],
  layoutOf: (file: LogFile) => Promise<Layout>,
): Promise<Group[]> {
  const groups = new Map<string, Group>();
  let last: Group | undefined;
  let run = 0;
  for (let next = 0; next < files.length; ) {
    if (last && run >= TELLING_RUN) {
      const more = files.slice(next, next + run);
      if (await areAlike(last, more)) {
        last.files = last.files.concat(more);
        next += more.length;
        run += more.length;
        continue;
      }
      run = 0;
    }
    const file = files[next++];
    const layout = await layoutOf(file);
    const group = groups.get(layout.signature) ?? { layout, files: [] };
    groups.set(layout.signature, group);
    group.files.push(file);
    run = group === last ? run + 1 : 1;
    last = group;
  }
  return [...groups.values()];
}
