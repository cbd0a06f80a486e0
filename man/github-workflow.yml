# For .github/workflows/vmstats.yml. See ci.md.
name: vmstats
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  VMSTATS_REPOSITORY: ${{ vars.VMSTATS_REPOSITORY }}

jobs:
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
          vmstats summarize stats/ -o "shards/$SHARD.json"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards/

  report:
    needs: measure
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install vmstats
        run: |
          git clone --depth 1 "$VMSTATS_REPOSITORY" "$RUNNER_TEMP/vmstats"
          "$RUNNER_TEMP/vmstats/scripts/install-packages" build
          sudo make -C "$RUNNER_TEMP/vmstats" -j4 install
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards/
      - name: Add up the shards
        run: |
          vmstats summarize shards/ -o head.json -o report.html

      - if: github.event_name == 'push'
        run: cp head.json base.json
      - name: Keep main's run
        if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: base.json
          key: vmstats-${{ github.sha }}

      - name: Fetch main's run
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: base.json
          key: vmstats-${{ github.event.pull_request.base.sha }}
          restore-keys: vmstats-
      - name: Compare
        if: github.event_name == 'pull_request' && hashFiles('base.json') != ''
        run: |
          vmstats compare main=base.json pr=head.json --rules .vmstats-rules -o report.html -o report.md --max-bytes 65000
      - name: Show the report, even if a rule failed
        if: always() && hashFiles('report.md') != ''
        run: cat report.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: vmstats-report
          path: |
            report.*
            head.json
