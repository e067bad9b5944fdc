import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { AUDIT_NEEDS, type Needs, openLog, withLog, writeDigest } from "../../src";
import { canonical, csv, pathFor, ROWS, save, tallyOf } from "./samples";

afterEach(() => vi.unstubAllEnvs());

const collect = (columns: Needs, field: string) => ({
  columns,
  start: (): number[] => [],
  add: (values, batch) => void values.push(...batch[field]),
});
const SEARCH =
  "feed,query,item,rank,click,score\n1,x,a,1,1,0.9\n1,x,b,2,0,0.2\n2,y,a,1,0,0.1\n2,y,b,2,0,0.3\n";

test("shows its kind and columns before any pass", async () => {
  await withLog({ files: [save("log.csv", SEARCH)], labels: "never-opened.csv" }, async (log) => {
    expect([log.kind, log.columnNames.join()]).toEqual(["rows", "feed,query,item,rank,click,score"]);
    expect(await log.findColumns({ item: "required", displayed: "optional", viewpoint: "required" })).toEqual(
      {
        item: ["query", "item"],
        viewpoint: [],
      },
    );
    await expect(log.findColumns({ propensity: "required" })).rejects.toThrow(/no column .* propensity/);
  });
});

test("each pass chooses its own items, and passes may be asked for at once", async () => {
  await withLog({ files: [save("log.csv", SEARCH)] }, async (log) => {
    const passes = [
      {},
      { queryInItem: false },
      { item: ["item"], score: { column: "score", edges: [0.5] } },
      {},
    ];
    const counts = await Promise.all(passes.map((pass) => log.counts(pass)));
    expect(counts.map(({ groups }) => groups[0].tally.totals.items)).toEqual([4, 2, 3, 4]);
    await expect(log.counts({ where: "rank = 1" } as never)).rejects.toMatchObject({ argument: "where" });
  });
});

test.skipIf(process.platform === "win32")("pipes are read once, however many passes there are", async () => {
  const [pipe, labels] = [pathFor("log"), pathFor("labels")];
  execFileSync("mkfifo", [pipe, labels]);
  const written = [writeFile(pipe, SEARCH), writeFile(labels, "item,side\na,left\nb,right\n")];
  await withLog({ files: [pipe], labels }, async (log) => {
    const fold = collect({ viewpoint: "required" }, "viewpoints");
    const read = async (...viewpoints) => (await log.fold(fold, { viewpoints })).groups[0].state;
    expect(await read("left", "right")).toEqual([0, 1, 0, 1]);
    expect(await read("right", "left")).toEqual([1, 0, 1, 0]);
  });
  await Promise.all(written);
});

test.skipIf(process.platform === "win32")("a pipe gives the same digest as its file", async () => {
  const [pipe, fromPipe, fromFile] = [pathFor("log"), pathFor("a.digest"), pathFor("b.digest")];
  execFileSync("mkfifo", [pipe]);
  const score = { column: "score", edges: [0.5] };
  const job = async (log) => {
    await log.fold(collect({ score: "required" }, "scores"));
    await log.writeDigest({ out: fromPipe }, { score });
  };
  await Promise.all([writeFile(pipe, SEARCH), withLog({ files: [pipe] }, job)]);
  await writeDigest({ files: [save("log.csv", SEARCH)], out: fromFile, score });
  expect(readFileSync(fromPipe)).toEqual(readFileSync(fromFile));
});

test("a later pass does not start over for what an earlier one learnt", async () => {
  const rows = ROWS.toSorted((a, b) => a.rank - b.rank).map((row) => ({ ...row, rank: row.rank - 1 }));
  const spy = vi.spyOn((await import("../../src/duckdb/database")).Database.prototype, "scan");
  await withLog({ files: [save("log.csv", csv(rows))] }, async (log) => {
    await log.counts();
    spy.mockClear();
    expect(canonical((await log.counts()).groups[0].tally)).toEqual(tallyOf(ROWS));
    expect(spy).not.toHaveBeenCalled();
    const { groups } = await log.fold(collect({ rank: "required" }, "ranks"));
    expect(Math.min(...groups[0].state)).toBe(1);
  });
  spy.mockRestore();
});

test("a rank 0 that only an earlier pass read shifts nothing", async () => {
  const file = save("log.csv", "feed,item,rank,event\n1,a,1,view\n1,b,2,view\n1,a,1,click\n1,c,0,scroll\n");
  await withLog({ files: [file] }, async (log) => {
    await log.fold(collect({ rank: "required" }, "ranks"));
    expect((await log.fold(collect(AUDIT_NEEDS, "ranks"))).groups[0].state).toEqual([1, 2]);
  });
});

test("a pass that fails leaves the log open, and closing leaves no temporary file", async () => {
  const files = [save("log.csv", SEARCH)];
  const empty = save("empty.csv", "");
  const folder = dirname(pathFor("x"));
  vi.stubEnv("TMPDIR", folder);
  await expect(openLog({ files: [empty] })).rejects.toThrow(/is empty/);
  const log = await openLog({ files });
  await expect(log.fold(collect({ rank: "required" }, "absent"))).rejects.toThrow(TypeError);
  const pending = log.counts();
  await Promise.all([log.close(), log.close()]);
  expect((await pending).source.rows).toBe(4);
  expect(readdirSync(folder)).toEqual([]);
  await expect(log.counts()).rejects.toThrow(/was closed/);
});

test("stored counts give their counts, and refuse whatever needs rows", async () => {
  const out = pathFor("log.digest");
  await writeDigest({ files: [save("log.csv", csv(ROWS))], out });
  await withLog({ files: [out] }, async (log) => {
    expect([log.kind, log.columnNames]).toEqual(["counts", []]);
    expect(canonical((await log.counts()).groups[0].tally)).toEqual(tallyOf(ROWS));
    expect(await log.findColumns({})).toMatchObject({ item: ["item"] });
    const fold = collect({ score: "required" }, "scores");
    await expect(log.fold(fold)).rejects.toThrow(/is a digest: it holds counts and no rows\./);
    await expect(log.fold(fold, { score: { column: "s" } })).rejects.toThrow(/`score` cannot apply/);
  });
});

test("numbers items as the pass before did, on request", async () => {
  await withLog({ files: [save("log.csv", SEARCH)] }, async (log) => {
    const items = collect({ item: "required" }, "items");
    const first = await log.fold(items, { itemTexts: true });
    const again = await log.fold(items, { itemTexts: true, sameItems: true });
    expect(again.groups[0].state).toEqual(first.groups[0].state);
    expect(again.groups[0].itemTexts).toBe(first.groups[0].itemTexts);
  });
});
