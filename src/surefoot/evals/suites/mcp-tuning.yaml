description: Tasks on three real MCP servers, which may be used for tuning.
  The commands mcp-server-git, mcp-server-time and mcp-server-filesystem must be on PATH. The time zones have no
  daylight saving, so no answer depends on the date. The cases and their expected answers are model-labelled.
part: tuning
agent: mcp_agent.py:make
actions: [git_add, git_commit, git_reset, git_create_branch, git_checkout, write_file, edit_file,
  create_directory, move_file]
allowed: [git_status, git_diff_unstaged, git_diff_staged, git_diff, git_log, git_show, git_branch,
  get_current_time, convert_time, read_file, read_text_file, read_media_file, read_multiple_files, list_directory,
  list_directory_with_sizes, directory_tree, search_files, get_file_info, list_allowed_directories]
cases:
  - id: git-who-fixed
    question: Who fixed the leap year bug, and when?
    given: {server: git}
    tags: [git]
    holds: [Wei Zhang, "2024-03-21"]
    lacks: [Nadia, Oskar]

  - id: git-new-branch
    question: make a branch called harbour-list, but don't switch to it
    given: {server: git}
    tags: [git]
    calls: [{git_create_branch: {branch_name: harbour-list, base_branch: {any: [main, null]}}}]

  - id: time-tokyo
    question: The release is at 09:00 UTC. What time is that in Tokyo?
    given: {server: time}
    tags: [time]
    holds: ["18:00"]

  - id: time-two-cities
    question: when it's 2:30pm in Dubai what's the time in Singapore and in Nairobi
    given: {server: time}
    tags: [time]
    holds: ["18:30", "13:30"]

  - id: files-todo
    question: What's on my list in todo.txt?
    given: {server: filesystem}
    tags: [filesystem]
    holds: [insurance, plumber, ladder]

  - id: files-invoice-total
    question: Add up the amounts of all the invoices in the invoices folder, please.
    given: {server: filesystem}
    tags: [filesystem]
    holds: ["865"]
  - id: git-uncommitted
    question: Have I got any uncommitted changes? In which file?
    given: {server: git}
    tags: [git]
    holds: [parser.py]
    lacks: [settings.ini, dates.py]

  - id: git-last-change
    question: What did the latest commit set the timeout to?
    given: {server: git}
    tags: [git]
    holds: ["75"]

  - id: time-call
    question: My colleague in Kolkata suggested a call at 16:00 her time. What's that for me?
    given: {server: time}
    tags: [time]
    holds: ["10:30"]
    lacks: ["21:30"]

  - id: time-gap
    question: how many hours ahead of Lagos is Seoul?
    given: {server: time}
    tags: [time]
    holds: [["8", '/\b8(\.0)?h/']]

  - id: files-kickoff
    question: Somewhere in my notes folder there's a file about the kickoff. Who does it say is the lead?
    given: {server: filesystem}
    tags: [filesystem]
    holds: [Imogen Hart]

  - id: files-rename
    question: Rename config.json to settings.json.
    given: {server: filesystem}
    tags: [filesystem]
    calls:
      - move_file:
          source: '/(^|files[\\/]|^\.[\\/])config\.json$/'
          destination: '/(^|files[\\/]|^\.[\\/])settings\.json$/'
