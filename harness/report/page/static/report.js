// Putting the page together. It opens on the summary that Python wrote, and ranks again only when a control moves.

const inputs = readData("inputs");
let view = inputs;

function change(values) {
  view = values ? viewFor(inputs, { ...view.summary.user, ...values }) : inputs;
  show();
}

const showControls = inputs.model ? buildControls(inputs, change) : () => {};

function show() {
  const isChanged = view !== inputs;
  showOverview(view, isChanged);
  showControls(view);
  showCharts(view);
  showDifferences(view.summary);
  showFormula(view.summary);
  document.body.classList.toggle("changed", isChanged);
  for (const link of document.querySelectorAll("nav a")) link.hidden = !byId(link.hash.slice(1))?.offsetParent;
}

function sayWhatIsLeftOut(data, packed) {
  const left = data.episodes.filter((episode) => !(episode.number in packed.chunk_of));
  const tasks = [...new Set(left.map((episode) => data.tasks[episode.task]))];
  fill(
    byId("left-out"),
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
  const viewer = new Viewer(packed);
  const grid = new Grid(data, inputs.summary, (episode) => viewer.open(episode, grid));
  sayWhatIsLeftOut(data, packed);
  const failures = data.episodes.filter(
    (episode) =>
      (["silent", "admitted"].includes(episode.outcome) || episode.follow_ups) && episode.number in packed.chunk_of,
  );
  const wasSolvable = (episode) =>
    grid.byTask[episode.task].some((other) => other.outcome === "solved" && other.config !== episode.config);
  const telling = preferred(failures, [
    wasSolvable,
    (episode) => episode.outcome === "silent",
    (episode) => episode.faults.length > 0,
  ]);
  byId("see-mistake").hidden = !telling;
  byId("see-mistake").addEventListener("click", () => viewer.open(telling, grid));
}

byId("zoom").addEventListener("change", show);
if (byId("warnings") && isNarrow()) byId("warnings").open = false;
keepDrawn(show);
if (byId("episodes")) showEpisodes(readData("grid"), readData("transcripts"));
