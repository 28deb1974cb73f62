// Numbers and words, written as the other reports write them.

const UNKNOWN = "unknown";

/** An exact half goes to the even digit, as in Python. */
function fixed(value, digits) {
  if (value === null) return UNKNOWN;
  const size = Math.abs(value);
  const exact = size.toFixed(digits + 30);
  const text = /[02468]\.?50{29}$/.test(exact) ? exact.slice(0, -30).replace(/\.$/, "") : size.toFixed(digits);
  return value < 0 ? `-${text}` : text;
}

function significant(value, digits) {
  const places = digits - 1 - Math.floor(Math.log10(Math.abs(value) || 1));
  return places >= 0
    ? Number(fixed(value, Math.min(places, 60)))
    : Number(fixed(value / 10 ** -places, 0)) * 10 ** -places;
}

const signed = (value, digits) => (value === null || value < 0 ? "" : "+") + fixed(value, digits);
const grouped = (value, digits = 0) =>
  fixed(value, digits).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
const figure = (value) => (Math.abs(value) >= 100 ? grouped(value) : String(significant(value, 3)));
const span = (low, high, digits = 1, write = fixed) =>
  low === null ? UNKNOWN : `${write(low, digits)} to ${write(high, digits)}`;
const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const listed = (words) => (words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words[0]);
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const labelOf = (config) => (config.simulated ? `${config.name} (simulated)` : config.name);

function percent(rate) {
  if (rate === null) return UNKNOWN;
  if (rate > 0 && rate < 0.005) return "<1%";
  return rate >= 0.995 && rate < 1 - 1e-9 ? ">99%" : `${fixed(100 * rate, 0)}%`;
}

function dollars(value) {
  if (value === null) return UNKNOWN;
  if (value > 0 && value < 0.0001) return "<$0.0001";
  return `$${grouped(value, value > 0 && value < 0.01 ? 4 : value > 0 && value < 1 ? 3 : 2)}`;
}

/** A confidence set of hourly rates in words, as verdict.plausible writes it. */
function plausibleRates(rates) {
  if (!rates) return "";
  const [low, high] = [rates.low, rates.high].map((end) => Math.max(end ?? 0, 0));
  if (rates.shape === "between") return ` (95% interval $${figure(low)} to $${figure(high)})`;
  if (rates.shape === "anything" || !high) return " (any rate is plausible)";
  return ` (95% interval ${low ? `up to $${figure(low)}, or ` : ""}$${figure(high)} and above)`;
}

/** Control characters are spelt out, so that none can reorder the text around it. */
const printable = (text) =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
  text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0);
    return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
