import type { Assumption, GroupFindings } from "@feedaudit/audit";
import {
  type Block,
  type Check,
  type Fact,
  facts,
  type Part,
  paragraph,
  type Section,
  section,
  summary,
} from "../document";
import { counted, shortened } from "../format";
import { MOST_LINES, unlisted } from "./group-table";
import { keyName, listKeys } from "./wording";

export type KeyedPart = Part & { key: string };

type CommonAssumption = Assumption & { groups: number; of: number };

/** Something that is said of one group, and of others under the same label. */
interface Note {
  label: string;
  key: string;
  text: string;
}

/** Up to this many groups, a terminal has room for each one's headline beside the table. */
const FEW_GROUPS = 12;

/** Each label once, with its groups. Where their texts differ, the first stands for them. */
function gather(notes: Note[], noun: string): Fact[] {
  const byLabel = new Map<string, Note[]>();
  for (const note of notes) byLabel.get(note.label)?.push(note) ?? byLabel.set(note.label, [note]);
  return [...byLabel].map(([label, alike]) => {
    const [{ key, text }] = alike;
    const keys = listKeys(alike.map((note) => note.key));
    const example = alike.every((note) => note.text === text) ? "" : `For ${listKeys([key])}: `;
    return [label, `${alike.length > 1 ? `${counted(alike.length, noun)}: ` : ""}${keys}. ${example}${text}`];
  });
}

function warningsOf({ sections }: Part): Check[] {
  return sections
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => (block.kind === "checks" ? block.checks : []))
    .filter(({ outcome }) => outcome !== "passed" && outcome !== "untested");
}

/** What most answers assume, in the same words, with how many do where not all. */
export function commonAssumptions(parts: KeyedPart[]): CommonAssumption[] {
  const answers = parts.filter(({ standing }) => standing !== "refusal");
  const byMessage = new Map<string, CommonAssumption>();
  for (const { code, message } of answers.flatMap(({ assumptions }) => assumptions))
    byMessage.set(message, {
      code,
      message,
      groups: (byMessage.get(message)?.groups ?? 0) + 1,
      of: answers.length,
    });
  return [...byMessage.values()].filter(({ groups, of }) => 2 * groups > of);
}

function ownAssumptions({ assumptions }: Part, common: Assumption[]): Assumption[] {
  return assumptions.filter(({ message }) => !common.some((shared) => shared.message === message));
}

/** Why some groups have no figure, and what is in doubt in the others. */
export function groupNotes(
  parts: KeyedPart[],
  { comparisons, refused }: GroupFindings,
  common: Assumption[],
  noun: string,
): Section[] {
  const refusedKeys = new Set(refused.map(({ key }) => key));
  const compared = new Set(comparisons.flatMap(({ values }) => values.map(({ key }) => key)));
  const answered = parts.filter(({ key }) => !refusedKeys.has(key));
  const warnings = answered.flatMap((part): Note[] => {
    const { key, finding, standing } = part;
    return [
      ...(compared.size > 0 && !compared.has(key) ? [{ label: "not compared", key, text: finding }] : []),
      ...(standing === "forced" ? [{ label: "forced", key, text: finding }] : []),
      ...warningsOf(part).map(({ name, outcome, text }) => ({ label: `${name}: ${outcome}`, key, text })),
      ...ownAssumptions(part, common).map(({ code, message }) => ({ label: code, key, text: message })),
    ];
  });
  const refusals = refused.map(({ key, reason, message }) => ({ label: reason, key, text: message }));
  return Object.entries({ Refused: refusals, "Warnings, and what only some assume": warnings })
    .filter(([, notes]) => notes.length > 0)
    .map(([heading, notes]) => section(heading, facts(...gather(notes, noun))));
}

/** Each group's own finding. With `isAll`, no table lists the groups, so a terminal shows more of them. */
export function eachGroup(parts: KeyedPart[], common: Assumption[], noun: string, isAll: boolean): Section {
  const folds = parts.map((part) => {
    const checks = warningsOf(part);
    const blocks: Block[] = [
      paragraph(part.finding),
      ...(checks.length > 0 ? [{ kind: "checks" as const, checks }] : []),
      ...ownAssumptions(part, common).map(({ message }) => paragraph(message)),
    ];
    return { name: keyName(part.key), summary: part.headline, blocks };
  });
  const shown = isAll || parts.length <= FEW_GROUPS ? folds.slice(-MOST_LINES) : [];
  return section(
    `Each ${noun} on its own`,
    { kind: "folds", folds },
    summary(facts(...shown.map(({ name, summary: text }): Fact => [shortened(name, 26), text]))),
    isAll && unlisted(parts.length - shown.length),
  );
}
