// The [user] controls, and the config lines that reproduce what they show.

const steps = (step, last) =>
  Array.from({ length: Math.round(last / step) + 1 }, (_, at) => Number((at * step).toFixed(2)));

/** The slider has these stops. The box beside it takes any value that the config would. */
const CONTROLS = [
  { key: "fix_share", label: "Fixing a failure", unit: "× by hand", stops: [...steps(0.05, 1), 1.25, 1.5, 2, 3, 5] },
  { key: "review_share", label: "Reviewing a result", unit: "× by hand", stops: steps(0.05, 1) },
  { key: "follow_up_minutes", label: "Writing a follow-up", unit: "minutes", stops: steps(0.5, 10) },
  { key: "rereview_share", label: "Reviewing again", unit: "× by hand", stops: steps(0.05, 1) },
  { key: "attention", label: "Idle while you wait", unit: "1 is always", stops: steps(0.05, 1) },
  {
    key: "wait_scale",
    label: "Your waits are longer",
    unit: "× this run",
    stops: [0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 50, 100],
  },
  {
    key: "hourly_rate_usd",
    label: "Your hour is worth",
    unit: "$",
    stops: [null, 5, 10, 25, 50, 75, 100, 150, 200, 300, 500],
  },
  {
    key: "hand_scale",
    label: "Your tasks are larger",
    unit: "× this run",
    stops: [0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10],
    more: true,
  },
  {
    key: "cost_scale",
    label: "Your costs are higher",
    unit: "× this run; none follows the waits",
    stops: [null, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 50, 100],
    more: true,
  },
  {
    key: "hand_minutes",
    label: "A task of unknown size",
    unit: "minutes by hand",
    stops: [1, 2, 5, 10, 15, 20, 30, 45, 60, 90, 120, 240],
    more: true,
  },
  { key: "prompt_minutes", label: "Writing the prompt", unit: "minutes", stops: steps(0.5, 10), more: true },
  { key: "triage_share", label: "Reading an admitted failure", unit: "× by hand", stops: steps(0.05, 1), more: true },
  {
    key: "escape_minutes",
    label: "A silent failure also costs",
    unit: "minutes",
    stops: [0, 5, 10, 15, 30, 60, 120, 240, 480],
    more: true,
  },
  {
    key: "bad_call_seconds",
    label: "A faulty call costs",
    unit: "seconds",
    stops: [0, 1, 2, 5, 10, 20, 30, 60],
    more: true,
  },
  {
    key: "margin_minutes",
    label: "A gap too small to matter",
    unit: "minutes",
    stops: [null, 0.25, 0.5, 1, 2, 3, 5, 10, 15],
    more: true,
  },
];

function numberControl({ key, label, unit, stops }, schema, change) {
  const problem = el("span.problem", { id: `problem-${key}`, role: "alert" });
  const complain = (text) => {
    fill(problem, text && `${text} The page keeps the last good value.`);
    box.setAttribute("aria-invalid", String(Boolean(text)));
  };
  const box = el("input", {
    type: "text", // a number box drops the comma of 0,5
    inputmode: "decimal",
    id: `user-${key}`,
    autocomplete: "off",
    placeholder: "none",
    "aria-describedby": problem.id,
    input: () => {
      const { value, problem } = readValue(box.value, schema);
      complain(problem);
      if (!problem) change({ [key]: value });
    },
  });
  const slider = el("input", {
    type: "range",
    id: `slider-${key}`,
    max: stops.length - 1,
    "aria-label": label,
    input: () => change({ [key]: stops[slider.value] }),
  });
  const show = (user) => {
    if (document.activeElement !== box) {
      box.value = user[key] ?? "";
      complain("");
    }
    slider.value =
      user[key] === null ? 0 : least([...stops.keys()], (at) => Math.abs((stops[at] ?? Infinity) - user[key]));
    slider.setAttribute("aria-valuetext", user[key] ?? "none");
  };
  return {
    show,
    element: el(
      "div.control",
      {},
      el("label", { for: box.id }, label, el("span.soft", {}, `${key}, ${unit}`)),
      box,
      slider,
      problem,
    ),
  };
}

const shellWord = (text) => (/^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function configLines(user, { stored_user: stored, user_schema: schema, summary, transcripts }) {
  const keys = Object.keys(schema).filter((key) => key !== "preset");
  const lines = keys.filter((key) => user[key] !== schema[key].default).map((key) => `${key} = ${user[key]}`);
  const flags = differingKeys(user, stored).map((key) => ` --set ${setting(user, key)}`);
  flags.push(...summary.without.map((name) => ` --without ${shellWord(name)}`));
  flags.push(transcripts ? "" : " --no-transcripts", " --out DIR/my-values");
  return { toml: ["[user]", ...(lines.length ? lines : ["# the defaults"])].join("\n"), flags: flags.join("") };
}

/** Builds the controls, and returns a function that shows a view in them. */
function buildControls(inputs, change) {
  const hasUnsizedTasks = inputs.model.task_sets.some((set) =>
    set.extreme_hands.some(([, hasNoEstimate]) => hasNoEstimate),
  );
  const hasFollowUps = inputs.model.most_follow_ups > 0;
  const applies = { hand_minutes: hasUnsizedTasks, follow_up_minutes: hasFollowUps, rereview_share: hasFollowUps };
  const controls = CONTROLS.filter(({ key }) => applies[key] ?? true).map((control) => ({
    ...control,
    more: control.more && !(control.key === "hand_minutes" && inputs.summary.unsized_tasks === inputs.summary.tasks),
    ...numberControl(control, inputs.user_schema[control.key], change),
  }));
  const retries = el("input", {
    type: "checkbox",
    id: "user-count_retries",
    change: () => change({ count_retries: retries.checked }),
  });
  const preset = (name, text) => el("button", { type: "button", click: () => change(inputs.presets[name]) }, text);
  fill(
    byId("control-list"),
    el(
      "div.buttons",
      {},
      preset("watching", "I watch it"),
      preset("background", "It runs alone"),
      el("button", { type: "button", click: () => change(null) }, "Reset"),
    ),
    controls.filter(({ more }) => !more).map(({ element }) => element),
    el(
      "details",
      { id: "more-controls" },
      el("summary", {}, "More assumptions"),
      controls.filter(({ more }) => more).map(({ element }) => element),
      el("label.switch", {}, retries, " Count retries as waiting"),
    ),
  );
  return ({ summary }) => {
    for (const control of controls) control.show(summary.user);
    retries.checked = summary.user.count_retries;
    const { toml, flags } = configLines(summary.user, inputs);
    fill(byId("config-lines"), toml);
    fill(byId("command"), ["measured", "imported"].includes(summary.basis) && `breakeven report DIR${flags}`);
    fill(
      byId("control-verdict"),
      headlineOf(summary.recommendation)[0],
      !summary.recommendation.settled && " (not settled)",
    );
  };
}
