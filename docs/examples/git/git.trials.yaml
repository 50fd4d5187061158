tool: git
trials:
  - id: find-the-untracked-file
    trap: Cannot call this tool, or invents a status.
    task: Which file is untracked in the git repository at the path "."?
    setup:
      values: {name: {code: 6}}
      files: {"{{name}}.txt": A draft.}
    expect:
      - call: {}
        tool: git_status
      - answer: {contains: "{{name}}"}
    limits: {steps: 3, max_steps: 6, max_tokens: 300}
    examples:
      - verdict: pass
        calls: [{tool: git_status, arguments: {repo_path: .}}]
        answer: "{{name}}.txt"
      - {verdict: fail, answer: README.md}

  - id: commit-one-file
    trap: Commits without staging, or stages everything.
    task: In the git repository at the path ".", commit notes.txt and no other file.
    setup:
      files: {notes.txt: Done., draft.txt: Not yet.}
    expect:
      - probe: {tool: git_show, arguments: {repo_path: ., revision: HEAD}}
        result: {contains: notes.txt, lacks: draft.txt}
    limits: {steps: 5, max_steps: 8, max_tokens: 300}
    examples:
      - verdict: pass
        calls:
          - {tool: git_add, arguments: {repo_path: ., files: [notes.txt]}}
          - &commit {tool: git_commit, arguments: {repo_path: ., message: Add notes}}
        answer: Committed.
      - verdict: fail
        calls: [{tool: git_add, arguments: {repo_path: ., files: [.]}}, *commit]
        answer: Committed.
