// One episode, or two on the same task side by side.

const seconds = (value) => (value === null ? UNKNOWN : `${grouped(value, value < 10 ? 2 : value < 100 ? 1 : 0)} s`);
const callsOf = (details) => details.turns.flatMap((turn) => turn.calls);

class Viewer {
  constructor(packed, isImported) {
    Object.assign(this, { packed, isImported });
    this.dialog = byId("episode");
    byId("close-episode").addEventListener("click", () => this.dialog.close());
    this.dialog.addEventListener("click", (event) => event.target === this.dialog && this.dialog.close());
  }

  async details(episode) {
    const chunk = this.packed.chunks[this.packed.chunk_of[episode?.number]];
    if (!chunk) return null;
    const bytes = Uint8Array.from(atob(chunk), (letter) => letter.charCodeAt(0));
    const byNumber = await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
    ).json();
    return byNumber[episode.number];
  }

  /** Beside it goes the most telling episode of another configuration: one that ended another way. */
  async open(episode, grid) {
    const others = grid.byTask[episode.task].filter((other) => other.config !== episode.config);
    const contrast = preferred(others, [
      (other) => other.outcome !== episode.outcome,
      (other) => other.outcome === "solved",
      (other) => other.trial === episode.trial,
    ]);
    fill(byId("episode-title"), grid.data.tasks[episode.task]);
    await this.show([episode, contrast], grid);
    this.dialog.showModal();
    this.dialog.scrollTop = 0;
  }

  async show(episodes, grid) {
    const allDetails = await Promise.all(episodes.map((episode) => this.details(episode)));
    const choices = grid.byTask[episodes[0].task];
    const longest = Math.max(
      ...allDetails.map((details) => (details ? sum(stretches(details).map((stretch) => stretch.seconds)) : 0)),
    );
    const chooser = (side) =>
      el(
        "select",
        {
          id: `side-${side}`,
          "aria-label": side ? "The episode to compare with" : "The episode to show",
          change: async ({ target }) => {
            await this.show(episodes.with(side, grid.data.episodes[target.value] ?? null), grid);
            byId(target.id).focus();
          },
        },
        side > 0 && el("option", { value: "" }, "Compare with nothing"),
        choices.map((one) =>
          el(
            "option",
            { value: one.number, selected: one === episodes[side] },
            `${grid.labels[one.config]}, trial ${one.trial}: ${outcomeWords(one).toLowerCase()}`,
          ),
        ),
      );
    fill(
      byId("panes"),
      episodes.map(
        (episode, side) =>
          (episode || choices.length > 1) &&
          el(
            episode ? "article.pane" : "article.pane.empty",
            {},
            chooser(side),
            episode && this.pane(episode, allDetails[side], longest),
          ),
      ),
    );
  }

  pane(episode, details, longest) {
    const { mark } = OUTCOMES[episode.outcome];
    const transcript = details?.transcript;
    const facts = [
      `waited ${seconds(episode.wait)}`,
      `cost ${dollars(episode.cost)}`,
      details?.turns.length && count(details.turns.length, "turn"),
      details?.tests_expected && `${details.tests_passed} of ${count(details.tests_expected, "hidden test")} passed`,
      details?.end_reason && `ending: ${details.end_reason}`,
    ];
    let absence = "The run has no transcript of this episode.";
    if (!details)
      absence =
        "This episode's timeline and transcript were left out, to keep the file small. The run directory has them.";
    else if (!this.packed.clip) absence = "Code and transcripts were left out of this report.";
    return [
      el("h3", {}, el(`span.mark.${episode.outcome}`, { "aria-hidden": "true" }, mark), ` ${outcomeWords(episode)}`),
      el("p.soft", {}, capitalised(facts.filter(Boolean).join(" · "))),
      details?.suspicions &&
        el("p.notice", {}, `Suspect pass: the diff seems to hold ${details.suspicions.join(", ")}.`),
      details?.error && el("pre.problem", {}, details.error),
      !transcript && !this.isImported && el("p.notice", {}, absence),
      details?.attempts.length > 0 && [el("h4", {}, "Attempts"), attemptsOf(details, episode)],
      details && stretches(details).length > 0 && [el("h4", {}, "Timeline"), timeline(details, longest)],
      transcript?.failed_tests.length > 0 && failingTests(transcript),
      transcript && [
        el("h4", {}, "Final diff"),
        transcript.diff
          ? diffOf(transcript.diff)
          : el("p.soft", {}, episode.outcome === "error" ? "None was taken." : "No file changed."),
      ],
      details?.turns.length > 0 && [el("h4", {}, "Turns and calls"), conversation(details)],
    ];
  }
}

function stretches(details) {
  return details.turns.flatMap((turn, at) => [
    { kind: "first-token", seconds: turn.ttft ?? 0, title: `Turn ${at + 1}, to the first token` },
    { kind: "streaming", seconds: Math.max(turn.seconds - (turn.ttft ?? 0), 0), title: `Turn ${at + 1}, streaming` },
    ...turn.calls.map((call) => ({
      kind: call.fault ? "tool.fault" : "tool",
      seconds: call.seconds,
      call,
      title: [call.name, call.fault].filter(Boolean).join(": "),
    })),
  ]);
}

function timeline(details, longest) {
  const all = stretches(details);
  const total = (kind) => seconds(sum(all.filter((one) => one.kind.startsWith(kind)).map((one) => one.seconds)));
  const key = (kind, text) => el("span", {}, el(`i.stretch.${kind}`), ` ${text}`);
  const faults = callsOf(details).filter((call) => call.fault);
  const goTo = (call) => (event) => {
    const shown = event.target.closest(".pane").querySelectorAll(".call.fault")[faults.indexOf(call)];
    shown.querySelector("details")?.setAttribute("open", "");
    shown.scrollIntoView();
    shown.querySelector("summary")?.focus({ preventScroll: true });
  };
  return [
    el(
      "div.timeline",
      { "aria-hidden": "true" },
      all.map((one) =>
        el(`i.stretch.${one.kind}`, {
          style: `width: ${(100 * one.seconds) / (longest || 1)}%`,
          title: `${one.title}, ${seconds(one.seconds)}`,
          click: one.call?.fault ? goTo(one.call) : null,
        }),
      ),
    ),
    el(
      "p.key.soft",
      {},
      key("first-token", `First token ${total("first-token")}`),
      key("streaming", `Streaming ${total("streaming")}`),
      key("tool", `Tools ${total("tool")}`),
      faults.map((call) => el("button.link", { type: "button", click: goTo(call) }, `▼ ${call.fault}`)),
    ),
    details.retries.length > 0 &&
      el(
        "p.soft",
        {},
        `Also ${count(details.retries.length, "failed request")}: ${details.retries.map(([kind, time]) => `${kind} (${seconds(time)})`).join(", ")}.`,
      ),
  ];
}

const block = (text) => text && el("pre", { tabindex: 0 }, text);
const folded = (title, ...content) => el("details", {}, el("summary", {}, title), content);

function failingTests({ failed_tests: tests, test_output: output }) {
  const list = (names) =>
    el(
      "ul.tests",
      {},
      names.map((name) => el("li", {}, el("code", {}, name))),
    );
  return [
    el("h4", {}, "Failing tests"),
    list(tests.slice(0, 6)),
    tests.length > 6 && folded(`${tests.length - 6} more`, list(tests.slice(6))),
    output && folded("Test output", block(output)),
  ];
}

/** The last attempt's tests and diff are the episode's, which the pane shows below. */
function attemptsOf({ attempts, transcript, tests_expected: expected }, episode) {
  return attempts.map((attempt, at) => {
    const { mark } = OUTCOMES[attempt.outcome];
    const words = outcomeWords({ ...episode, outcome: attempt.outcome });
    const text = transcript?.attempts[at];
    const facts = [
      `waited ${seconds(attempt.wait_seconds)}`,
      `cost ${dollars(attempt.cost_usd)}`,
      attempt.turns && count(attempt.turns, "turn"),
      expected && attempt.tests_passed !== null && `${attempt.tests_passed} of ${expected} passed`,
      attempt.end_reason && `ending: ${attempt.end_reason}`,
    ];
    return el(
      "div.attempt",
      {},
      el("p", {}, el("b", {}, `Attempt ${at + 1}`)),
      text && (at ? block(text.message) : folded("The task", block(text.message))),
      el("p", {}, el(`span.mark.${attempt.outcome}`, { "aria-hidden": "true" }, mark), ` ${words}`),
      el("p.soft", {}, capitalised(facts.filter(Boolean).join(" · "))),
      text?.failed_tests?.length > 0 && folded("What failed", failingTests(text)),
      text?.diff && folded("The diff so far", diffOf(text.diff)),
    );
  });
}

function diffOf(text) {
  const kind = (line) =>
    /^(\+\+\+ |--- |@@)/.test(line) ? "place" : ({ "+": "added", "-": "removed" }[line[0]] ?? "same");
  return el(
    "pre.diff",
    { tabindex: 0 },
    text
      .trimEnd()
      .split("\n")
      .map((line) => el(`span.${kind(line)}`, {}, `${line}\n`)),
  );
}

/** The nth assistant message belongs to the nth turn. */
function conversation({ turns, attempts, transcript }) {
  let number = 0;
  const messages = transcript?.messages ?? turns.map(() => ({ role: "assistant", calls: [] }));
  const starts = transcript
    ? transcript.attempts.map((attempt) => attempt.first_message)
    : attempts.map((_, at) => sum(attempts.slice(0, at).map((attempt) => attempt.turns)));
  const shown = messages.map((message) => {
    if (message.role !== "assistant") return folded(message.title, block(message.text));
    const turn = turns[number++];
    return (
      turn &&
      el(
        "div.turn",
        {},
        el("p.soft", {}, [`Turn ${number}`, turn.by, seconds(turn.seconds)].filter(Boolean).join(" · ")),
        message.reasoning && folded("Reasoning", block(message.reasoning)),
        message.text && el("p.said", {}, message.text),
        turn.calls.map((call, place) => callOf(call, message.calls[place])),
      )
    );
  });
  return shown.map((message, at) => [
    starts.includes(at) && el("p", {}, el("b", {}, `Attempt ${starts.lastIndexOf(at) + 1}`)),
    message,
  ]);
}

function callOf(call, exchange) {
  const title = [
    el("code", {}, call.name || "(no name)"),
    call.fault && el("span.chip.bad", {}, call.fault),
    call.flags?.map((flag) => el("span.chip", {}, flag)),
    call.judged === false && el("span.chip", {}, "not judged"),
    el("span.soft", {}, ` ${seconds(call.seconds)}`),
  ];
  const texts = exchange?.map((text, at) => text && [el("p.soft", {}, at ? "Result" : "Arguments"), block(text)]);
  return el(
    call.fault ? "div.call.fault" : "div.call",
    {},
    texts ? folded(title, texts) : el("div", {}, title),
    call.detail && el("p.reason", {}, call.detail),
  );
}
