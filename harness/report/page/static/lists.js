// Small helpers for lists and numbers.

const TINY = 1e-9;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const ascending = (one, other) => one - other;
const pairsOf = (items) => items.flatMap((one, at) => items.slice(at + 1).map((other) => [one, other]));

/** The first item of the smallest size, or null if there is none. */
const least = (items, size) => items.reduce((best, item) => (size(item) < size(best) ? item : best), items[0]) ?? null;

/** The first item that best meets the wishes, of which an earlier one outweighs all the later ones. */
function preferred(items, wishes) {
  let best = items;
  for (const wish of wishes) {
    if (best.some(wish)) best = best.filter(wish);
  }
  return best[0] ?? null;
}
