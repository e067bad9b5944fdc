import { printable } from "../format";

/** HTML or SVG that is safe to insert as it is. */
export interface Markup {
  source: string;
}

type Content = string | number | Markup | false | undefined | Content[];

/** A template in which every string is text, and only the result of another template is markup. */
export function markup(template: TemplateStringsArray, ...contents: Content[]): Markup {
  return { source: String.raw({ raw: template }, ...contents.map(write)) };
}

function write(content: Content): string {
  if (content === false || content === undefined) return "";
  if (Array.isArray(content)) return content.map(write).join("");
  if (typeof content === "object") return content.source;
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
