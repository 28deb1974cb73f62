// Changed values live in the address, as in report.html#fix_share=0.5&attention=0.1, so that a link carries them.

/** The value that the config would take for this text, or why it would not. */
function readValue(typed, schema) {
  const rule = schema.anyOf?.[0] ?? schema;
  const text = typed.trim().toLowerCase();
  if (rule.type === "boolean")
    return ["true", "false"].includes(text) ? { value: text === "true" } : { problem: "Enter true or false." };
  if (schema.anyOf && ["", "none"].includes(text)) return { value: null };
  if (/^[1-9]\d{0,2},\d{3}$/.test(text))
    return {
      problem: `Enter ${text.replace(",", "")} or ${Number(text.replace(",", "."))}: that comma could mean either.`,
    };
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/.test(text)) return { problem: "Enter a number." };
  const value = Number(text.replace(",", "."));
  if (value < rule.minimum) return { problem: `Enter ${rule.minimum} or more.` };
  if (value <= rule.exclusiveMinimum) return { problem: `Enter more than ${rule.exclusiveMinimum}.` };
  return value > rule.maximum ? { problem: `Enter ${grouped(rule.maximum)} or less.` } : { value };
}

/** Without an `=`, the address names a section. */
const addressHasValues = () => location.hash.includes("=");

function readAddress({ model, user_schema: schema }) {
  const keys = [...CONTROLS.map(({ key }) => key), "count_retries"];
  const values = {};
  const problems = [];
  for (const [key, text] of new URLSearchParams(addressHasValues() ? location.hash.slice(1) : "")) {
    const { value, problem } =
      model && keys.includes(key) ? readValue(text, schema[key]) : { problem: "This page has no such control." };
    if (problem) problems.push(`The address has ${`${key}=${text}`.slice(0, 60)}, which was left out. ${problem}`);
    else values[key] = value;
  }
  return { values, problems };
}

const differingKeys = (user, other) => Object.keys(user).filter((key) => key !== "preset" && user[key] !== other[key]);
const setting = (user, key) => `${key}=${user[key] ?? "none"}`;

function writeAddress(user, original) {
  const address = new URL(location.href);
  address.hash = differingKeys(user, original)
    .map((key) => `${encodeURIComponent(key)}=${user[key] ?? "none"}`)
    .join("&");
  history.replaceState(null, "", address);
}
