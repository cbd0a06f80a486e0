# For .gitlab-ci.yml. See ci.md.
.vmstats:
  image: debian:12
  variables:
    # Write the URL here: the pipeline of a fork does not get this project's variables.
    VMSTATS_REPOSITORY: https://example.com/vmstats.git
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - apt-get update && apt-get install -y ca-certificates git
    - git clone --depth 1 "$VMSTATS_REPOSITORY" /tmp/vmstats
    - /tmp/vmstats/scripts/install-packages build
    - make -C /tmp/vmstats -j4 install

# ---- A merge request against its base. This job needs no other. ----
speed:
  extends: .vmstats
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # so that the base is there
  script:
    - |
      vmstats diff "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" HEAD \
        --fail-if 'time.overview/cpu/value > +5%' -o - -o vmstats.html -- python3 bench.py
  artifacts:
    when: always
    paths: [vmstats.html]

# ---- A history of main. Without it, delete the rest. ----
measure:
  extends: .vmstats
  parallel: 3
  script:
    - |
      ./run-benchmarks "$CI_NODE_INDEX"
      mkdir -p shards
      vmstats summarize --parts --repeats stats/ -o "shards/$CI_NODE_INDEX.json.zst"
  artifacts:
    paths: [shards/]

report:
  extends: .vmstats
  needs: [measure]
  script:
    - |
      if [ "$CI_PIPELINE_SOURCE" != merge_request_event ]; then
        vmstats-ci keep "$CI_COMMIT_BEFORE_SHA" shards/
      else
        # The history is in the project that the change is for, not in a fork of it.
        if [ "$CI_MERGE_REQUEST_PROJECT_ID" != "$CI_PROJECT_ID" ]; then
          export VMSTATS_REMOTE="$CI_MERGE_REQUEST_PROJECT_URL.git"
        fi
        # A merged-results pipeline or a merge train builds on the target's tip, which is newer.
        vmstats-ci check "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" shards/
      fi
  artifacts:
    when: always
    expose_as: vmstats report
    paths: [vmstats.html, vmstats.md, vmstats.json.zst]
