# Add this to .gitlab-ci.yml, put breakeven.toml in the repository's root, and make a pipeline schedule.
# Set masked variables for your keys, and BREAKEVEN_SOURCE to breakeven's git URL: git+https://HOST/PATH@COMMIT
#
# Earlier nights, their reports and the baseline are kept in the job's cache, which GitLab may drop. For a lasting
# history, copy runs/ to storage of your own. Start a pipeline with PIN=true to make its run the baseline.
breakeven:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  timeout: 3 hours
  resource_group: breakeven
  variables:
    BREAKEVEN_CACHE: $CI_PROJECT_DIR/.breakeven-cache  # built task environments; GitLab caches only what is in the project
  cache:
    - key: breakeven-runs
      paths: [runs]
      when: always
    - key: breakeven-cache
      paths: [.breakeven-cache]
      when: always
  before_script:
    # Most containers forbid bubblewrap. Landlock then takes over, which needs Linux 6.2 on the runner.
    - apt-get update -q && apt-get install -qy bubblewrap
    - pip install "$BREAKEVEN_SOURCE"
    # For mined tasks, set GIT_DEPTH to 0 and add: - pip install uv
    # Tasks on another Python or Node.js need micromamba on the PATH, and an outside agent must be there too.
  script:
    - |
      rm -rf tonight  # an earlier night's folder would be resumed, and nothing measured
      status=0
      breakeven run --out tonight || status=$?
      night="runs/nights/$(date -u +%F_%H%M%S)"
      mkdir -p "$night"
      cp tonight/run.json tonight/episodes.jsonl tonight/digest.json "$night"
      if [ "$status" = 0 ] && { [ "${PIN:-}" = true ] || [ ! -d runs/baseline ]; }; then
        rm -rf runs/baseline && cp -r "$night" runs/baseline
      fi
      breakeven report "$night" --no-transcripts || [ $? = 3 ]  # the gate says what is missing
    - breakeven history runs/nights --out tonight
    - |
      # A night that has just become the baseline has only to be fresh and complete, and to meet [gate].
      against=(--max-age-hours 12)
      if [ -d runs/baseline ] && ! cmp -s tonight/run.json runs/baseline/run.json; then
        against=(--baseline runs/baseline)
      fi
      verdict=0
      breakeven gate tonight "${against[@]}" || verdict=$?
      cp tonight/{gate.json,junit.xml,summary.md} "$night"
      exit "$verdict"
  artifacts:
    when: always
    paths: [tonight, runs/nights/*/report.html]  # tonight/history.html links to the others
    reports:
      junit: tonight/junit.xml
