/** 32 bits. Each character is mixed through the whole state, so that ids which differ in one place are unrelated. */
export function hashText(text: string): number {
  let state = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 15), 0xc2b2ae35);
    state ^= state >>> 16;
  }
  return state >>> 0;
}

/** MurmurHash3's finaliser. */
export function scramble(number: number): number {
  let hash = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}
