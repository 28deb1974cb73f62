# Copy this to .github/workflows/, commit breakeven.toml (in the root) and your tasks, and add your keys as secrets.
# Set the repository variable BREAKEVEN_SOURCE to breakeven's git URL at a fixed commit: git+https://HOST/PATH@COMMIT
# The path of a wheel in your repository will also do.
# For an outside agent, set BREAKEVEN_AGENT to its npm package at a fixed version: @openai/codex@VERSION
#
# Each night's results and report, without transcripts, are kept on the branch breakeven-runs. The first complete night
# becomes the baseline, and stays so until you start the workflow by hand with `pin` ticked.
name: breakeven nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      pin:
        description: Make this run the baseline
        type: boolean

permissions:
  contents: write

concurrency: breakeven-nightly

jobs:
  measure:
    runs-on: ubuntu-24.04
    timeout-minutes: 350  # two tries of max_run_seconds, and their grace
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

      - name: Fetch the earlier nights
        run: |
          found=$(git ls-remote origin refs/heads/breakeven-runs)
          if [ -n "$found" ]; then
            git fetch --depth 1 origin breakeven-runs
            git worktree add --detach runs FETCH_HEAD
          else
            git worktree add --detach runs "$(git -c user.name=breakeven -c user.email= commit-tree -m Start "$(git mktree </dev/null)")"
          fi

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

      - name: Restore the built task environments
        id: restored
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/breakeven-cache
          key: breakeven-cache-
          restore-keys: breakeven-cache-

      - name: Measure
        env:
          BREAKEVEN_CACHE: ${{ runner.temp }}/breakeven-cache
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          # And a line for each variable that an api_key_env names.
          PIN: ${{ inputs.pin }}
        run: |
          rm -rf tonight  # an earlier night's folder would be resumed, and nothing measured
          # A second try repeats only the episodes that ended in an error or were not run.
          breakeven run --out tonight || breakeven run --out tonight
          if [ "$PIN" = true ] || [ ! -d runs/baseline ]; then
            mkdir -p runs/baseline
            cp tonight/{run.json,episodes.jsonl,digest.json} runs/baseline
          fi

      - name: Name the cache by what it holds
        id: held
        if: ${{ !cancelled() && hashFiles('tonight/run.json') != '' }}
        env:
          BREAKEVEN_CACHE: ${{ runner.temp }}/breakeven-cache
        run: |
          held=$(find "$BREAKEVEN_CACHE"/{environments,patches,checks} -maxdepth 1 2>/dev/null | sort | sha256sum)
          echo "key=breakeven-cache-${held:0:16}" >> "$GITHUB_OUTPUT"

      - name: Save it, if anything new was built
        if: ${{ !cancelled() && steps.held.outputs.key && steps.held.outputs.key != steps.restored.outputs.cache-matched-key }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/breakeven-cache
          key: ${{ steps.held.outputs.key }}

      - name: Gate
        if: ${{ !cancelled() && hashFiles('tonight/run.json') != '' }}
        run: |
          trap 'cat tonight/summary.md >> "$GITHUB_STEP_SUMMARY"' EXIT
          # A night that has just become the baseline has only to be fresh and complete, and to meet [gate].
          against=(--max-age-hours 12)
          if [ -d runs/baseline ] && ! cmp -s tonight/run.json runs/baseline/run.json; then
            against=(--baseline runs/baseline)
          fi
          breakeven gate tonight "${against[@]}"

      - name: Store the night and draw the history
        if: ${{ always() && hashFiles('tonight/run.json') != '' }}
        run: |
          night="runs/nights/$(date -u +%F_%H%M%S)"
          mkdir -p "$night"
          cp tonight/{run.json,episodes.jsonl} "$night"
          # The night is stored even if it cannot be drawn.
          breakeven report "$night" --no-transcripts || true
          if [ -f tonight/gate.json ]; then cp tonight/{gate.json,junit.xml,summary.md} "$night"; fi
          breakeven history runs/nights --out tonight || true
          git -C runs add --all
          git -C runs -c user.name=breakeven -c user.email= commit -qm "Add $night"
          git -C runs push origin HEAD:refs/heads/breakeven-runs

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: breakeven-report
          # tonight/history.html links to the others.
          path: |
            tonight
            runs/nights/*/report.html
