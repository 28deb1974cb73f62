// From values to pixels, with ticks at round values whose labels never touch.
//
// An axis is { values, title, type, zero, prefix, suffix, limits, marked }. `type` is "linear", "log" or "time" (milliseconds,
// shown in UTC). `zero` starts a linear axis at 0, and `limits` are the ends beyond which no tick can be, such as 100%.
// `marked` are whole numbers to put the ticks at, if they fit.

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const extentOf = (values) => [least(values, (value) => value), least(values, (value) => -value)];
const fromTo = (first, last) => Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at);
const multiples = (step, low, high) =>
  fromTo(Math.ceil(low / step - TINY), Math.floor(high / step + TINY)).map((times) => times * step);
const decimalsOf = (step) => Math.max(0, -Math.floor(Math.log10(step) + TINY));

/** Each of these three gives sets of ticks, from the finest to the coarsest. */
function linearTicks(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 10));
  return [1, 2, 5, 10, 20, 50, 100].map((times) =>
    multiples(times * unit, low, high).map((value) => ({ value, label: grouped(value, decimalsOf(times * unit)) })),
  );
}

function logTicks(low, high) {
  if (high < 10 * low) return linearTicks(low, high);
  const ticks = (leads, every) =>
    multiples(every, Math.floor(Math.log10(low)), Math.log10(high))
      .flatMap((power) => leads.map((lead) => lead * 10 ** power))
      .filter((value) => low <= value && value <= high)
      .map((value) => ({ value, label: grouped(value, decimalsOf(value)) }));
  return [ticks([1, 2, 5], 1), ticks([1, 3], 1), ...[1, 2, 3, 6].map((every) => ticks([1], every))];
}

function timeTicks(low, high) {
  const monthOf = (time) => 12 * new Date(time).getUTCFullYear() + new Date(time).getUTCMonth();
  const day = (time) => `${new Date(time).getUTCDate()} ${MONTHS[monthOf(time) % 12]}`;
  const clock = (time) => (time % DAY ? new Date(time).toISOString().slice(11, 16) : day(time));
  const short = [HOUR / 12, HOUR / 4, HOUR, 3 * HOUR, 6 * HOUR, DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY, 28 * DAY]
    .filter((step) => high - low < (step < DAY ? 8 : 20) * step)
    .map((step) => multiples(step, low, high).map((value) => ({ value, label: clock(value) })));
  const long = [1, 2, 3, 6, 12, 24, 60].map((every) =>
    multiples(every, monthOf(low - 1) + 1, monthOf(high)).map((month) => {
      const year = Math.floor(month / 12);
      return { value: Date.UTC(year, month % 12), label: `${MONTHS[month % 12]} ${year}` };
    }),
  );
  return [...short, ...long];
}

/** The ends of an axis: its values and a margin. One value alone gets room on both sides. */
function domainOf({ values, type, zero }) {
  const known = values.filter((value) => Number.isFinite(value) && (type !== "log" || value > 0));
  const [low, high] = extentOf(zero ? [0, ...known] : known.length ? known : [1]);
  if (type === "log") {
    const margin = Math.max((high / low) ** 0.06, 1.1);
    return [low / margin, high * margin];
  }
  if (type === "time") {
    const margin = Math.max(0.03 * (high - low), HOUR / 12);
    return [low - margin, high + margin];
  }
  const margin = high - low > 1e-6 * Math.abs(high) ? 0.06 * (high - low) : 0.1 * Math.abs(high) || 1;
  return [zero && low === 0 ? 0 : low - margin, high + margin];
}

/** `roomFor(label)` is the pixels that a label needs along the axis. */
function scaleOf(axis, from, to, roomFor) {
  const { type = "linear", prefix = "", suffix = "", limits = [-Infinity, Infinity] } = axis;
  const [low, high] = domainOf(axis);
  const bend = type === "log" ? Math.log : (value) => value;
  const at = (value) => from + ((to - from) * (bend(value) - bend(low))) / (bend(high) - bend(low));
  const written = (label) => prefix + label + (prefix === "$" && /\.\d$/.test(label) ? "0" : "") + suffix;
  const areApart = (one, other) => Math.abs(one.at - other.at) >= (roomFor(one.label) + roomFor(other.label)) / 2;
  const choices = { linear: linearTicks, log: logTicks, time: timeTicks }[type](low, high);
  if (axis.marked) choices.unshift(axis.marked.map((value) => ({ value, label: grouped(value) })));
  const ticks = choices
    .map((choice) =>
      choice
        .filter(({ value }) => limits[0] - TINY <= value && value <= limits[1] + TINY)
        .map(({ value, label }) => ({ value, at: at(value), label: written(label) })),
    )
    .find((choice) => choice.slice(1).every((tick, before) => areApart(choice[before], tick)));
  return { at, from, to, ticks: ticks ?? [] };
}

/** A log axis where the values are too far apart for a linear one to show the small ones. */
function spreadAxis(title, values, widest) {
  const [low, high] = extentOf(values.filter((value) => value !== null));
  return low > 0 && high > widest * low
    ? { title: `${title} (log scale)`, values, type: "log" }
    : { title, values, zero: true };
}
