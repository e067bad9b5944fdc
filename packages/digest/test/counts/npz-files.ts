import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";

const WRITERS = {
  "<i4": "writeInt32LE",
  ">i4": "writeInt32BE",
  "|u1": "writeUInt8",
  "<f8": "writeDoubleLE",
  "<i8": "writeBigInt64LE",
};

export function npy(values, type = "<i4", shape = Array.isArray(values) ? `${values.length},` : "") {
  const header = `${`{'descr': '${type}', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(117)}\n`;
  const width = Number(type[2]);
  const data = Buffer.alloc([values].flat().length * width);
  for (const [index, value] of [values].flat().entries()) {
    data[WRITERS[type]](type === "<i8" ? BigInt(value) : value, index * width);
  }
  return Buffer.concat([Buffer.from("\x93NUMPY\x01\x00\x76\x00", "latin1"), Buffer.from(header), data]);
}

/** A published digest with a threshold of 2. Each array is a list, a number, or the bytes of a .npy file. */
export async function npz(splits, options = {}) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), {
    useWebWorkers: false,
    lastModDate: new Date(2020, 0),
    ...options,
  });
  await zip.add("minimum_impressions.npy", new Uint8ArrayReader(npy(2, "<i8")));
  for (const [split, arrays] of Object.entries(splits)) {
    for (const [name, values] of Object.entries(arrays)) {
      if (values === undefined) continue;
      await zip.add(
        `${split}__${name}.npy`,
        new Uint8ArrayReader(Buffer.isBuffer(values) ? values : npy(values)),
      );
    }
  }
  return zip.close();
}

/** Three feeds, at ranks (1, 2), (1, 2) and (1, 2, 5). The cell at rank 5 is under the threshold. */
export const search = {
  feed_lengths: [2, 2, 3],
  served_ranks: [1, 2, 1, 2, 1, 2, 5],
  clicked_rows: [0, 3, 4, 6],
  cell_items: [40, 7],
  cell_ranks: [1, 2],
  cell_exposures: [3, 3],
  cell_clicks: [2, 1],
  distinct_items: 3,
};

export const banner = {
  cell_items: [0, 0, 1],
  cell_ranks: [1, 1, 2],
  cell_propensities: npy([0.25, 0.5, 0.125], "<f8"),
  cell_exposures: npy([1, 6, 4], "<i8"),
  cell_clicks: npy([1, 2, 0], "<i8"),
  distinct_items: 2,
};
