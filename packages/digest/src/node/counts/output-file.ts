import { randomUUID } from "node:crypto";
import { access, constants, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { FileError } from "../../errors";
import { listFiles } from "../files/list-files";

function unwritable(out: string, cause: NodeJS.ErrnoException): never {
  throw new FileError(
    `${out} cannot be written (${cause.code}). Check that its folder exists, is writable and has room.`,
    { cause },
  );
}

/** Where `out` really is, once it is known to be none of the inputs, under any name, and in no folder of them. */
export async function resolveOutput(out: string, inputs: readonly string[]): Promise<string> {
  const target = await realpath(out)
    .catch(async () => join(await realpath(dirname(out)), basename(out)))
    .catch((cause) => unwritable(out, cause));
  const existing = await stat(out, { bigint: true }).catch(() => undefined);
  if ((existing && !existing.isFile()) || /[/\\]$/.test(out))
    throw new FileError(`${out} is not a plain file. Give --out a file's name.`);
  await access(dirname(target), constants.W_OK).catch((cause) => unwritable(out, cause));

  for (const input of inputs) {
    for (const file of await listFiles([input])) {
      const { dev, ino } = await stat(file, { bigint: true });
      if (existing?.dev === dev && existing.ino === ino) {
        throw new FileError(`${out} would overwrite the input ${file}. Choose another --out.`);
      }
    }
    if ((await stat(input)).isDirectory() && isWithin(target, await realpath(input))) {
      throw new FileError(
        `${out} is inside the input folder ${input}, and would be read with it. Choose another --out.`,
      );
    }
  }
  return target;
}

function isWithin(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}

/** The file appears whole or not at all, even after a crash. */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  const draft = join(dirname(path), `.feedaudit-${randomUUID()}`);
  try {
    await writeFile(draft, bytes, { flag: "wx", flush: true });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    unwritable(path, cause as NodeJS.ErrnoException);
  }
}
