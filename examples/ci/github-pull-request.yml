# Copy this to .github/workflows/, commit breakeven.toml (in the root) and your tasks, and add your keys as secrets.
# Set the repository variable BREAKEVEN_SOURCE to breakeven's git URL at a fixed commit: git+https://HOST/PATH@COMMIT
# For an outside agent, set BREAKEVEN_AGENT to its npm package at a fixed version: @openai/codex@VERSION
#
# It compares the configurations on the smoke tasks, in two shards, and comments with the result. With tasks of your
# own, tag a few `smoke` or remove --tag. The margin needs `not_worse_than` or `max_user_minutes` under [gate].
name: breakeven

on:
  pull_request:
    paths: [breakeven.toml]

permissions:
  contents: read

concurrency:
  group: breakeven-${{ github.ref }}
  cancel-in-progress: true

jobs:
  measure:
    # A fork's pull request gets no keys.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # mined tasks name past commits

      - name: Install breakeven and its sandbox
        env:
          SOURCE: ${{ vars.BREAKEVEN_SOURCE }}
        run: |
          sudo apt-get update -q && sudo apt-get install -qy bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          pipx install "$SOURCE"

      - name: Install uv and the outside agent
        env:
          AGENT: ${{ vars.BREAKEVEN_AGENT }}
        run: |
          pipx install uv  # builds mined tasks' environments
          if [ -n "$AGENT" ]; then npm install --global "$AGENT"; fi

      - name: Install micromamba, for tasks on a Python or Node.js that the runner lacks
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Keep the built task environments, starting from the nightly workflow's if there are any
        uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/breakeven-cache
          key: breakeven-shard-${{ matrix.shard }}-${{ hashFiles('breakeven.toml', '**/task.toml') }}
          restore-keys: |
            breakeven-shard-${{ matrix.shard }}-
            breakeven-cache-

      - name: Measure
        env:
          BREAKEVEN_CACHE: ${{ runner.temp }}/breakeven-cache
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          # And a line for each variable that an api_key_env names.
          SHARD: ${{ matrix.shard }}
        run: breakeven run --tag smoke --shard "$SHARD/2" --out "shards/$SHARD"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  gate:
    needs: measure
    if: ${{ !cancelled() && needs.measure.result != 'skipped' }}
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - name: Install breakeven
        env:
          SOURCE: ${{ vars.BREAKEVEN_SOURCE }}
        run: pipx install "$SOURCE"

      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true

      - name: Merge and gate
        run: |
          breakeven report shards/* --out merged || [ $? = 3 ]  # the gate says what is missing
          # It passes only if it rules out this many more minutes a task. A dozen tasks can rule out little less.
          breakeven gate merged --margin-minutes 20

      - name: Comment
        if: ${{ !cancelled() && hashFiles('merged/summary.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          JOB: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          printf '\nreport.html is in [the breakeven-report artefact](%s).\n' "$JOB" >> merged/summary.md
          cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
          gh pr comment "$PULL_REQUEST" --body-file merged/summary.md --edit-last --create-if-none

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: breakeven-report
          path: merged
