# For .github/workflows/vmstats.yml. See ci.md.
name: vmstats
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  # Write the URL here: a pull request from a fork gets neither `vars` nor secrets.
  VMSTATS_REPOSITORY: https://example.com/vmstats.git

jobs:
  # ---- A pull request against its base. This job needs no other. ----
  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # HEAD is the merge, and HEAD^1 is main
      - name: Install vmstats
        run: |
          git clone --depth 1 "$VMSTATS_REPOSITORY" "$RUNNER_TEMP/vmstats"
          "$RUNNER_TEMP/vmstats/scripts/install-packages" build
          sudo make -C "$RUNNER_TEMP/vmstats" -j4 install
      - name: Time both sides
        run: |
          vmstats diff HEAD^1 HEAD --fail-if 'time.overview/cpu/value > +5%' \
            -f github -o - -o vmstats.md --brief -- python3 bench.py
      - if: always() && hashFiles('vmstats.md') != ''
        run: cat vmstats.md >>"$GITHUB_STEP_SUMMARY"

  # ---- A history of main. Without it, delete the rest. ----
  measure:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - name: Install vmstats
        run: |
          git clone --depth 1 "$VMSTATS_REPOSITORY" "$RUNNER_TEMP/vmstats"
          "$RUNNER_TEMP/vmstats/scripts/install-packages" build
          sudo make -C "$RUNNER_TEMP/vmstats" -j4 install
      - name: Measure
        run: |
          ./run-benchmarks "$SHARD"
          mkdir -p shards
          vmstats summarize --parts --repeats stats/ -o "shards/$SHARD.json.zst"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards/
          if-no-files-found: error

  report:
    needs: measure
    # A skipped job counts as passed, even where it is required.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push main's run
    env:
      MEASURED: ${{ needs.measure.result }}
      BEFORE: ${{ github.event.before }}
    steps:
      - name: Require every shard
        run: |
          test "$MEASURED" = success
      - uses: actions/checkout@v4
        with:
          # What was measured is a merge, whose first parent can be newer than the event's base.
          fetch-depth: 2
      - name: Install vmstats
        run: |
          git clone --depth 1 "$VMSTATS_REPOSITORY" "$RUNNER_TEMP/vmstats"
          "$RUNNER_TEMP/vmstats/scripts/install-packages" build
          sudo make -C "$RUNNER_TEMP/vmstats" -j4 install
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards/
      - name: Keep main's run, or check the change
        run: |
          if [ "$GITHUB_EVENT_NAME" = push ]; then
            vmstats-ci keep "$BEFORE" shards/
          else
            vmstats-ci check HEAD^1 shards/
          fi
      - name: Show the report, even if a rule failed
        if: always() && hashFiles('vmstats.md') != ''
        run: cat vmstats.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: vmstats-report
          path: vmstats.*
