import { type Document, facts } from "../document";
import { counted } from "../format";
import { blockMarkup, heading, keepFlagsWhole } from "./blocks";
import { type Markup, markup } from "./markup";

/** What someone else needs to get the same result. */
export interface Provenance {
  /** The command, with every option that was given. */
  command: string;
  /** `sha256` is absent for a source that cannot be read twice, such as a pipe. */
  files: { path: string; bytes: number; sha256?: string }[];
  /** By package name. */
  versions: Record<string, string>;
}

export function provenanceMarkup({ input }: Document, provenance: Provenance | undefined): Markup | false {
  const described = input.flatMap(({ blocks }) => blocks).map((block) => blockMarkup(block, new Map()));
  if (described.length === 0 && provenance === undefined) return false;
  return markup`<footer>${heading("Provenance")}\n${described}${provenance && runMarkup(provenance)}</footer>`;
}

function runMarkup({ command, files, versions }: Provenance): Markup {
  const hashes = files.map(
    ({ path, bytes, sha256 }) =>
      markup`<dd>${sha256 ? markup`<code>${sha256}</code>` : "Not hashed, since it cannot be read twice."}<br>${path}, ${counted(bytes, "byte")}</dd>`,
  );
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  return markup`<dl class="facts">${hashes.length > 0 && markup`<dt>SHA-256</dt>${hashes}`}
<dt>Command</dt><dd><code>${keepFlagsWhole(command)}</code></dd></dl>
${blockMarkup(facts(["Versions", software.join(", ")]), new Map())}`;
}
