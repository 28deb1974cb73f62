// Tasks by configurations, with a button for each episode.

const OUTCOMES = {
  solved: { mark: "✓", words: "Solved" },
  silent: { mark: "✕", words: "Failed silently" },
  admitted: { mark: "!", words: "Failed, and said so" },
  error: { mark: "–", words: "Error" },
};
const ROWS_AT_FIRST = 20;
const MORE_ROWS = 100;
const MOST_LEVEL_NAMES = 5;

const hasFailed = (episode) => ["silent", "admitted"].includes(episode.outcome) || episode.follow_ups > 0;
const outcomeWords = (episode) =>
  episode.outcome === "silent" && episode.assumed_silent ? "Failed" : OUTCOMES[episode.outcome].words;

class Grid {
  constructor(data, summary, open) {
    Object.assign(this, { data, open, rows: ROWS_AT_FIRST });
    this.labels = data.configs.map((name) => labelOf(configNamed(summary, name)));
    this.columns = summary.configs.map((config) => data.configs.indexOf(config.name)).filter((column) => column >= 0);
    this.byTask = data.tasks.map(() => []);
    for (const [number, episode] of data.episodes.entries()) {
      episode.number = number;
      this.byTask[episode.task].push(episode);
    }

    const present = (values) => [...new Set(data.episodes.flatMap(values))].sort();
    const option = (value, text = value) => el("option", { value }, text);
    const isAssumed = data.episodes.some((episode) => episode.assumed_silent);
    const outcomes = present((episode) => episode.outcome);
    const words = (outcome) => outcomeWords({ outcome, assumed_silent: isAssumed });
    byId("filter-config").append(...this.columns.map((column) => option(column, this.labels[column])));
    byId("filter-outcome").append(...outcomes.map((outcome) => option(outcome, words(outcome))));
    const hasFaults = data.episodes.some((episode) => episode.faults.length);
    byId("filter-fault").parentElement.hidden = !hasFaults;
    byId("filter-fault").append(...present((episode) => episode.faults).map((fault) => option(fault)));
    fill(
      byId("grid-key"),
      Object.entries(OUTCOMES).map(
        ([outcome, { mark }]) =>
          outcomes.includes(outcome) && el("span", {}, el(`span.mark.${outcome}`, {}, mark), ` ${words(outcome)}`),
      ),
      hasFaults && el("span", {}, el("span.mark.error.faulty"), " Had a faulty call"),
      data.episodes.some((episode) => episode.follow_ups) && el("span", {}, "A number counts the attempts"),
    );
    byId("filters").addEventListener("input", () => this.show(ROWS_AT_FIRST));
    byId("more-rows").addEventListener("click", () => this.show(this.rows + MORE_ROWS));
    byId("grid").addEventListener("keydown", (event) => this.move(event));
    this.show(ROWS_AT_FIRST);
  }

  showFailures(name) {
    byId("filter-config").value = this.data.configs.indexOf(name);
    byId("filter-outcome").value = "failed";
    byId("filter-fault").value = "";
    byId("filter-task").value = "";
    this.show(ROWS_AT_FIRST);
    byId("episodes").scrollIntoView();
    byId("grid").querySelector("button")?.focus({ preventScroll: true });
  }

  show(rows) {
    this.rows = rows;
    const config = byId("filter-config").value;
    const columns = config ? [Number(config)] : this.columns;
    const outcome = byId("filter-outcome").value;
    const fault = byId("filter-fault").value;
    const text = byId("filter-task").value.trim().toLowerCase();
    const matches = (episode) =>
      columns.includes(episode.config) &&
      (!outcome || (outcome === "failed" ? hasFailed(episode) : episode.outcome === outcome)) &&
      (!fault || episode.faults.some((one) => fault === "any" || one === fault));
    const found = this.byTask
      .filter((_, task) =>
        [this.data.tasks[task], ...this.data.labels[task]].some((word) => word.toLowerCase().includes(text)),
      )
      .map((episodes) => episodes.filter(matches))
      .filter((episodes) => episodes.length);
    fill(
      byId("grid"),
      found.length > 0 &&
        el(
          columns.length > (isNarrow() ? 1 : MOST_LEVEL_NAMES) ? "table.crowded" : "table",
          {},
          el(
            "thead",
            {},
            el(
              "tr",
              {},
              el("th.words", { scope: "col" }, "Task"),
              columns.map((column) => el("th.words", { scope: "col" }, el("span", {}, this.labels[column]))),
            ),
          ),
          el(
            "tbody",
            {},
            found.slice(0, rows).map((episodes) => this.row(episodes, columns)),
          ),
        ),
    );
    byId("grid").querySelector("button")?.setAttribute("tabindex", 0);
    markOverflows();
    byId("more-rows").hidden = found.length <= rows;
    fill(
      byId("grid-count"),
      found.length
        ? `${count(sum(found.map((episodes) => episodes.length)), "episode")} on ${count(found.length, "task")}${found.length > rows ? `; the first ${rows} tasks are shown` : ""}.`
        : "No episode matches these filters.",
    );
  }

  row(episodes, columns) {
    const { task } = episodes[0];
    const labels = this.data.labels[task].filter((label) => label !== "none");
    return el(
      "tr",
      {},
      el("th.words", { scope: "row" }, this.data.tasks[task], el("span.soft", {}, labels.join(", "))),
      columns.map((column) =>
        el(
          "td.words",
          {},
          episodes.filter((episode) => episode.config === column).map((episode) => this.button(episode)),
        ),
      ),
    );
  }

  button(episode) {
    const { mark } = OUTCOMES[episode.outcome];
    const faults = episode.faults.length ? `; faults: ${episode.faults.join(", ")}` : "";
    const after = episode.follow_ups ? ` after ${count(episode.follow_ups, "follow-up")}` : "";
    const title = `${this.data.tasks[episode.task]}, ${this.labels[episode.config]}, trial ${episode.trial}: ${outcomeWords(episode).toLowerCase()}${after}${faults}`;
    return el(
      `button.mark.${episode.outcome}${faults && ".faulty"}`,
      { type: "button", tabindex: -1, title, "aria-label": title, click: () => this.open(episode) },
      mark,
      episode.follow_ups > 0 && el("sub", {}, episode.follow_ups + 1),
    );
  }

  /** The grid is one tab stop, and the arrow keys move inside it. */
  move(event) {
    const from = event.target.closest("button");
    const row = from?.closest("tr");
    if (!from) return;
    const buttons = (parent) => [...(parent?.querySelectorAll("button") ?? [])];
    const beside = (step) => buttons(row)[buttons(row).indexOf(from) + step];
    const nearest = (other) =>
      least(buttons(other), (button) => Math.abs(button.getBoundingClientRect().x - from.getBoundingClientRect().x));
    const to = {
      ArrowLeft: () => beside(-1),
      ArrowRight: () => beside(1),
      ArrowUp: () => nearest(row.previousSibling),
      ArrowDown: () => nearest(row.nextSibling),
    }[event.key]?.();
    if (!to) return;
    event.preventDefault();
    byId("grid").querySelector("button[tabindex='0']").tabIndex = -1;
    to.tabIndex = 0;
    to.focus();
  }
}
