# Add to .gitlab-ci.yml. A merge request is judged on what it changes, and a scheduled pipeline on everything.
# Set GITHUB_TOKEN as a masked variable, since most packages live there. It needs no permissions.
vet:
  image: python:3.13
  variables:
    GIT_DEPTH: "0" # --since reads the target branch.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - pip install git+https://github.com/OWNER/surefoot # Where you keep surefoot.
    - BASE="$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - |
      surefoot vet --deps . --facts --fail-below at-risk --fail-severity high ${BASE:+--since "$BASE"} \
        --sarif vet.sarif --markdown > vet.md
  artifacts:
    when: always
    expose_as: Dependencies
    paths: [vet.md, vet.sarif]
