// Putting the page together. It opens on the summary that Python wrote, and ranks again only when a control moves.

const inputs = readData("inputs");
let view = inputs;

let grid = null;

function setValues(values) {
  const user = { ...inputs.summary.user, ...values };
  view = differingKeys(user, inputs.summary.user).length ? viewFor(inputs, user) : inputs;
}

function change(values) {
  setValues(values && { ...view.summary.user, ...values });
  fill(byId("address-problems"));
  show();
  writeAddress(view.summary.user, inputs.summary.user);
}

function followAddress() {
  const { values, problems } = readAddress(inputs);
  setValues(values);
  fill(
    byId("address-problems"),
    problems.map((problem) => el("p.notice", {}, problem)),
  );
}

function showValuesInUse({ user }) {
  const { stored_user: stored, summary } = inputs;
  const changed = differingKeys(user, summary.user);
  const given = differingKeys(summary.user, stored).filter((key) => !changed.includes(key));
  const settings = (keys) => keys.map((key) => setting(user, key)).join(", ");
  const notes = [
    given.length > 0 && `Made with --set, in place of the run's own values: ${settings(given)}.`,
    changed.length > 0 &&
      `Changed here, and kept in this page's address: ${settings(changed)}. For the turning points${summary.basis === "whatif" ? "" : " and the price of being surer"}, run the command under the controls.`,
  ];
  fill(byId("values-in-use"), notes.filter(Boolean).join(" "));
}

const showControls = inputs.model ? buildControls(inputs, change) : () => {};

function show() {
  const isChanged = view !== inputs;
  showOverview(view);
  showValuesInUse(view.summary);
  showControls(view);
  if (view.summary.basis === "whatif") showWhatIf(view.summary, inputs);
  showCharts(view);
  showDifferences(view.summary);
  showFormula(view.summary);
  document.body.classList.toggle("changed", isChanged);
  for (const link of document.querySelectorAll("nav a")) link.hidden = !byId(link.hash.slice(1))?.offsetParent;
  markOverflows();
}

function sayWhatIsLeftOut(data, packed) {
  const left = data.episodes.filter((episode) => !data.imported && !(episode.number in packed.chunk_of));
  const tasks = [...new Set(left.map((episode) => data.tasks[episode.task]))];
  fill(
    byId("left-out"),
    !data.imported &&
      el(
        "p.soft",
        {},
        packed.clip
          ? `A call's or a turn's text is cut to ${grouped(packed.clip)} characters. The run directory has it whole.`
          : "Code and transcripts were left out of this report.",
      ),
    data.total > data.episodes.length &&
      el(
        "p.notice",
        {},
        `The grid lists ${grouped(data.episodes.length)} of ${count(data.total, "episode")}, from the tasks with the most failures. Every figure counts them all.`,
      ),
    left.length > 0 &&
      el(
        "details.notice",
        {},
        el(
          "summary",
          {},
          `To keep this file small, the transcripts of ${count(left.length, "episode")} were left out. Every figure counts them.`,
        ),
        el("p", {}, `They are on these tasks: ${tasks.join(", ")}.`),
      ),
  );
}

function showEpisodes(data, packed) {
  const viewer = new Viewer(packed, data.imported);
  grid = new Grid(data, inputs.summary, (episode) => viewer.open(episode, grid));
  sayWhatIsLeftOut(data, packed);
  const failures = data.episodes.filter((episode) => hasFailed(episode) && episode.number in packed.chunk_of);
  const wasSolvable = (episode) =>
    grid.byTask[episode.task].some((other) => other.outcome === "solved" && other.config !== episode.config);
  const telling = preferred(failures, [
    wasSolvable,
    (episode) => episode.outcome === "silent",
    (episode) => episode.faults.length > 0,
  ]);
  byId("see-mistake").hidden = !telling || data.imported;
  byId("see-mistake").addEventListener("click", () => viewer.open(telling, grid));
}

byId("zoom").addEventListener("change", show);
addEventListener("hashchange", () => {
  followAddress();
  show();
});
// Following the link would take the values out of the address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (!addressHasValues()) return;
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}
followAddress();
keepDrawn(show);
if (byId("episodes")) showEpisodes(readData("grid"), readData("transcripts"));
