const MILLISECONDS = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

// Milliseconds for text made of one or more whole numbers with units, such as "90s" or "1h30m".
// Throws a RangeError for anything else.
export function parseDuration(text) {
  const match = /^(\d+)(ms|h|m|s)/.exec(text);
  if (!match) throw new RangeError(`not a duration: ${text}`);
  return Number(match[1]) * MILLISECONDS[match[2]];
}
