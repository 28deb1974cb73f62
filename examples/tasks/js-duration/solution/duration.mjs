const MILLISECONDS = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

// Milliseconds for text made of one or more whole numbers with units, such as "90s" or "1h30m".
// Throws a RangeError for anything else.
export function parseDuration(text) {
  if (!/^(\d+(ms|h|m|s))+$/.test(text)) throw new RangeError(`not a duration: ${text}`);
  const parts = [...text.matchAll(/(\d+)(ms|h|m|s)/g)];
  return parts.reduce((total, [, count, unit]) => total + Number(count) * MILLISECONDS[unit], 0);
}
