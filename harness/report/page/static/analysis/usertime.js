/** A grid has a list for each configuration, with a value for each task. */
class TaskMinutes {
  constructor(facts, user, groups = [], refuted = []) {
    Object.assign(this, { facts, user, groups, refuted });
    const grid = (cell) => facts.solved.map((column, c) => column.map((_, t) => cell(c, t)));
    this.hand = facts.hand_minutes[0].map((minutes) => (minutes ?? user.hand_minutes) * user.hand_scale);
    this.byHand = average(this.hand);
    this.sizesVary = this.hand.some((minutes) => Math.abs(minutes - this.hand[0]) > TINY);
    this.failureCosts = this.hand.map((hand) => user.fix_share * hand + user.escape_minutes);
    this.hasCosts = facts.cost_usd.every((column) => !column.includes(null));

    this.wait = grid((c, t) => (facts.wait_seconds[c][t] + user.count_retries * facts.retry_seconds[c][t]) / 60 * user.wait_scale);
    this.waiting = grid((c, t) => user.attention * this.wait[c][t]);
    this.reviewing = this.pooled(grid((c, t) => {
      const admitted = facts.admitted[c][t];
      return (user.review_share * (1 - admitted) + user.triage_share * admitted) * this.hand[t];
    }));
    const redo = Math.max(user.fix_share, 1), lowest = user.review_share - user.triage_share;
    this.fixing = this.pooled(grid((c, t) => {
      const silent = Math.max(1 - facts.solved[c][t] - facts.admitted[c][t], 0);
      const shares = (silent - facts.silent_untouched[c][t]) * user.fix_share
        + facts.silent_untouched[c][t] * redo
        + (facts.admitted[c][t] - facts.admitted_untouched[c][t]) * Math.max(user.fix_share, lowest)
        + facts.admitted_untouched[c][t] * Math.max(redo, lowest);
      return shares * this.hand[t] + silent * user.escape_minutes + user.bad_call_seconds / 60 * facts.faulty_calls[c][t];
    }));
    this.mistakes = grid((c, t) => this.reviewing[c][t] + this.fixing[c][t]);
    this.minutes = grid((c, t) => user.prompt_minutes + this.waiting[c][t] + this.mistakes[c][t]);
    this.ranked = user.hourly_rate_usd && this.hasCosts
      ? grid((c, t) => this.minutes[c][t] + 60 * facts.cost_usd[c][t] / user.hourly_rate_usd)
      : this.minutes;
    this.scores = this.ranked.map(average);
    this.first = least(facts.configs, (name) => this.of(this.scores, name));
  }

  of(grid, name) {
    return grid[this.facts.configs.indexOf(name)];
  }

  difference(grid, config, against) {
    const others = this.of(grid, against);
    return this.of(grid, config).map((value, t) => value - others[t]);
  }

  withValues(values) {
    return new TaskMinutes(this.facts, { ...this.user, ...values }, this.groups, this.refuted);
  }

  withGroups(groups, refuted = this.refuted) {
    return new TaskMinutes(this.facts, this.user, groups, refuted);
  }

  mean(minutes, solved, { rows = null, looks = 1 } = {}) {
    const chosen = (values) => (rows ? rows.map((t) => values[t]) : values);
    const costs = chosen(this.failureCosts);
    const leastVariance = this.sizesVary ? variance(chosen(solved)) * average(costs.map((cost) => cost ** 2)) : 0;
    return new Mean(chosen(minutes), { floor: 2 * average(costs) ** 2, looks, leastVariance });
  }

  pooled(grid) {
    for (const group of this.groups) {
      const columns = group.map((name) => this.of(grid, name));
      const shared = this.hand.map((_, t) => average(columns.map((column) => column[t])));
      for (const name of group) grid[this.facts.configs.indexOf(name)] = shared;
    }
    return grid;
  }
}
