# Save as .github/workflows/vet.yml. A pull request is judged on what it changes, and every Monday on everything.
name: Dependencies

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"

permissions:
  contents: read
  security-events: write

jobs:
  vet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --since reads the base branch.
      - run: pipx install git+https://github.com/OWNER/surefoot # Where you keep surefoot.
      - name: Vet the dependencies
        env:
          GITHUB_TOKEN: ${{ github.token }}
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          surefoot vet --deps . --facts --fail-below at-risk --fail-severity high ${BASE:+--since "$BASE"} \
            --sarif vet.sarif --markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Show the findings under code scanning
        if: ${{ !cancelled() && hashFiles('vet.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: vet.sarif
