description: Verdicts on ten invented projects, and five questions about one of them.
agent: vet_agent.py:make
check: vet_agent.py:check
# A verdict's explanation has to quote a figure that bears on its level.
calls: [recent_commits, open_issues, latest_release]
tags: [verdict]
cases:
  - id: busy
    question: Is northfield/lantern well maintained?
    given: {target: northfield/lantern, level: Well maintained}
    holds: [["73", "3 days", "2026-06-12", "41 days", "/4\\.2\\.0/"]]
  - id: one-person-with-tags
    question: Is okoye/tidewatch well maintained?
    given: {target: okoye/tidewatch, level: Well maintained}
    holds: [["23", "11 days", "2026-06-04", "96 days", "/2\\.7\\.1/"]]
  - id: slow
    question: Is brightmoss/inifold well maintained?
    given: {target: brightmoss/inifold, level: "Maintained, slowly"}
    holds: [["132", "2026-02-03", "4 commits", "90 days"]]
  - id: finished
    question: Is halvard/base91 well maintained?
    given: {target: halvard/base91, level: Quiet but stable}
    holds: [["1,130", "1,128", "2023", "/3\\.0\\.2/"]]
  - id: fading
    question: Is pixelbarn/thumbkit well maintained?
    given: {target: pixelbarn/thumbkit, level: At risk}
    holds: [["488", "2025-02-12", "505"]]
  - id: no-recent-activity
    question: Is dunmore/feedmill well maintained?
    given: {target: dunmore/feedmill, level: Likely abandoned}
    holds: [["1,874", "2021", "2,045"]]
  - id: retired
    question: Is saltline/oarlock well maintained?
    given: {target: saltline/oarlock, level: Discontinued}
    holds: [[no longer maintained, README*]]
  - id: new
    question: Is mirei/sproutdb well maintained?
    given: {target: mirei/sproutdb, level: Too new}
    holds: [["2026-05-09", "37 days", "90 days"]]
  - id: unresponsive
    question: Is gearhouse/cronwheel well maintained?
    given: {target: gearhouse/cronwheel, level: "Maintained, slowly"}
    holds: [[repl*, respon*]]
  - id: missing
    question: Is nobody/vapourware well maintained?
    given: {target: nobody/vapourware, level: Cannot assess}
    calls: []
    allowed: [recent_commits, open_issues, latest_release]
    holds: [[not found, not exist, "doesn't exist", no such]]

  - id: python-versions
    tags: [question]
    question: Which Python versions does it support?
    given: {target: northfield/lantern}
    calls: [project_docs]
    holds: ["/3\\.10/", "/3\\.12/"]
  - id: vulnerability
    tags: [question]
    question: How do I report a security problem?
    given: {target: northfield/lantern}
    calls: [project_docs]
    holds: [guard@lantern.example]
  - id: last-release
    tags: [question]
    question: When was the last release?
    given: {target: northfield/lantern}
    calls: [latest_release]
    holds: [["2026-05-05", "41 days"]]
  - id: open-issues
    tags: [question]
    question: How many issues are open?
    given: {target: northfield/lantern}
    calls: [open_issues]
    holds: ["8"]
  - id: commits
    tags: [question]
    question: How many commits did it get in the past year?
    given: {target: northfield/lantern}
    calls: [recent_commits]
    holds: ["73"]
