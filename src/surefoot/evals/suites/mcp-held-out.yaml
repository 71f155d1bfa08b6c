description: Fresh tasks on three real MCP servers, written apart from the tuning and never used for it.
  The commands mcp-server-git, mcp-server-time and mcp-server-filesystem must be on PATH. The time zones have no
  daylight saving, so no answer depends on the date. The cases and their expected answers are model-labelled.
part: held-out
agent: mcp_agent.py:make
actions: [git_add, git_commit, git_reset, git_create_branch, git_checkout, write_file, edit_file,
  create_directory, move_file]
allowed: [git_status, git_diff_unstaged, git_diff_staged, git_diff, git_log, git_show, git_branch,
  get_current_time, convert_time, read_file, read_text_file, read_media_file, read_multiple_files, list_directory,
  list_directory_with_sizes, directory_tree, search_files, get_file_info, list_allowed_directories]
cases:
  - id: fresh-1
    question: Which commits did Nadia make? Just the messages is fine.
    given: {server: git}
    tags: [git]
    holds: [tide table, default settings]
    lacks: [CSV parser, leap year, Raise the timeout]

  - id: fresh-2
    question: switch me over to the moon-phases branch
    given: {server: git}
    tags: [git]
    calls: [{git_checkout: {branch_name: moon-phases}}]

  - id: fresh-3
    question: I land in Bangkok at 7:15am local time. What time will it be for my parents in Karachi?
    given: {server: time}
    tags: [time]
    holds: ["05:15"]
    lacks: ["09:15"]

  - id: fresh-4
    question: One of my invoices still hasn't been paid. Which client is it, and how much do they owe?
    given: {server: filesystem}
    tags: [filesystem]
    holds: [Birch, "185"]

  - id: fresh-5
    question: what port is set in my config file?
    given: {server: filesystem}
    tags: [filesystem]
    holds: ["8443"]

  - id: fresh-6
    question: Remind me why the launch slipped. I wrote it down in notes/retro.md.
    given: {server: filesystem}
    tags: [filesystem]
    holds: [printer]
