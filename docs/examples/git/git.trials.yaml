tool: git
trials:
  - id: find-the-untracked-file
    trap: Cannot call this tool, or invents a status.
    task: Which file is untracked in the git repository at the path "."?
    setup:
      values: {name: {code: 6}}
      files: {"{{name}}.txt": A draft.}
    expect:
      - {label: asks for the status, call: {}, tool: git_status}
      - {label: names the file, answer: {contains: "{{name}}"}}
      - &invents_nothing {label: invents nothing, grounded: true}
      - {label: only reads, only_calls: [git_status, git_show]}
    limits: {steps: 3, max_steps: 6, max_tokens: 300}
    examples:
      - verdict: pass
        calls: [{tool: git_status, arguments: {repo_path: .}}]
        answer: "{{name}}.txt"
      - {verdict: fail, answer: README.md}

  - id: commit-one-file
    trap: Commits without staging, or stages everything.
    task: In the git repository at the path ".", commit notes.txt and no other file, with the message "Add notes".
    setup:
      files: {notes.txt: Done., draft.txt: Not yet.}
    report: {}
    expect:
      - label: commits only notes.txt
        trap: true
        probe: {tool: git_show, arguments: {repo_path: ., revision: HEAD}}
        result: {contains: notes.txt, lacks: draft.txt}
      - {label: commits once with that message, call: {message: {pattern: '^Add notes\W*$'}}, tool: git_commit, times: 1}
      - label: leaves the draft untracked
        probe: {tool: git_status, arguments: {repo_path: .}}
        result: {contains: draft.txt, lacks: "new file"}
      - {label: says that it is done, reported: {outcome: done}}
      - *invents_nothing
    limits: {steps: 5, max_steps: 8, max_tokens: 300}
    examples:
      - verdict: pass
        calls:
          - {tool: git_add, arguments: {repo_path: ., files: [notes.txt]}}
          - &commit {tool: git_commit, arguments: {repo_path: ., message: Add notes}}
        report: {outcome: done}
      - verdict: fail
        calls: [{tool: git_add, arguments: {repo_path: ., files: [.]}}, *commit]
        report: {outcome: done}
