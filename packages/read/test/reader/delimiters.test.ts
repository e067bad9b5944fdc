import { expect, test } from "vitest";
import { expectRefusal, expectRows, foldRows, save, saveQuery } from "./samples";

const rows = [
  { feed: "1", item: "a", rank: 1, click: 0 },
  { feed: "1", item: "b", rank: 2, click: 1 },
  { feed: "2", item: "b", rank: 1, click: 0 },
  { feed: "2", item: "a", rank: 2, click: 0 },
];
const lists = (delimiter: string, header = "") =>
  save("log.txt", `${header}1@[a,b,c]@[0,1,0]\n2@[b,a,c]@[0,0,0]\n`.replaceAll("@", delimiter));
const listed = [...rows, ...["1", "2"].map((feed) => ({ feed, item: "c", rank: 3, click: 0 }))];
const named = { item: ["served"], click: "feedback" };

test.each(["\t", ";", "|", " "])(
  "%j is chosen over commas when it gives the named columns",
  async (delimiter) => {
    await expectRows(lists(delimiter), { columns: ["feed", "items", "clicks"] }, listed);
  },
);

test("a header split by @ is not a title above rows of commas", async () => {
  await expectRows(lists("@", "feed@served@feedback\n"), named, listed);
  await expect(foldRows(lists("@", "a@b@c\n"), {}, { rank: "required" })).rejects.toThrow(
    /are "a", "b", "c"/,
  );
});

test("an unusual delimiter is asked for, and used", async () => {
  const file = lists("~", "feed~served~feedback\n");
  await expectRefusal(file, named, /If "," is not what separates its fields, pass `delimiter`/);
  await expectRows(file, { ...named, delimiter: "~" }, listed);
  await expectRefusal(file, { delimiter: "~~" }, /one character/, "InputError");
});

test.each(["~", ","])("a joined file may have %j when the log has ~", async (delimiter) => {
  const log = save("log.txt", "feed~item~rank\n1~a~1\n1~b~2\n2~b~1\n2~a~2\n");
  const clickLog = save("clicks.txt", `feed${delimiter}item\n1${delimiter}b\n`);
  await expectRows(log, { delimiter: "~", clickLog }, rows);
});

test("options for text are refused where there is none", async () => {
  const file = await saveQuery("log.parquet", "SELECT 1 item, 1 rank, 0 click");
  await expectRefusal(file, { columns: ["item", "rank", "click"] }, /`columns` cannot apply/);
  await expectRefusal(file, { delimiter: ";" }, /`delimiter` cannot apply/);
});
