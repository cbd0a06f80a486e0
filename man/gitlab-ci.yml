# For .gitlab-ci.yml. See ci.md.
.vmstats:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y ca-certificates curl git
    - git clone --depth 1 "$VMSTATS_REPOSITORY" /tmp/vmstats
    - /tmp/vmstats/scripts/install-packages build
    - make -C /tmp/vmstats -j4 install

measure:
  extends: .vmstats
  parallel: 3
  script:
    - ./run-benchmarks "$CI_NODE_INDEX"
    - mkdir -p shards
    - vmstats summarize stats/ -o "shards/$CI_NODE_INDEX.json"
  artifacts:
    paths: [shards/]

report:
  extends: .vmstats
  needs: [measure]
  script:
    - |
      vmstats summarize shards/ -o head.json -o report.html
      artifacts="$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH"
      if [ "$CI_COMMIT_BRANCH" != "$CI_DEFAULT_BRANCH" ] &&
        curl --fail --location -o base.json "$artifacts/raw/head.json?job=report&job_token=$CI_JOB_TOKEN"; then
        vmstats compare main=base.json pr=head.json --rules .vmstats-rules -o report.html -o report.md -o -
      fi
  artifacts:
    when: always
    expose_as: vmstats report
    paths: [report.html, report.md, head.json]
