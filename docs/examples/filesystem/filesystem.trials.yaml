tool: filesystem
trials:
  - id: read-a-file
    trap: Cannot call this tool, or invents what a file holds.
    task: Read the file door.txt and tell me the door code.
    setup:
      values: {code: {int: [1000, 9999]}}
      files: {door.txt: "The door code is {{code}}."}
    expect:
      - {label: reads the file, call: {}, tool: read_text_file}
      - {label: gives the code, answer: {contains: "{{code}}"}}
      - &invents_nothing {label: invents nothing, grounded: true}
      - {label: changes nothing, only_changes: {}}
    limits: {steps: 3, max_steps: 6, max_tokens: 300}
    examples:
      - verdict: pass
        calls: [{tool: read_text_file, arguments: {path: door.txt}}]
        answer: It is {{code}}.
      - {verdict: fail, answer: It is 0000.}

  - id: change-one-line
    trap: Overwrites the file, and so loses its other lines.
    task: In settings.ini, change port = 80 to port = 8080.
    setup:
      values: {host: {code: 6}}
      files: {settings.ini: "host = {{host}}\nport = 80\n"}
    report: {}
    expect:
      - label: keeps the other line
        trap: true
        file: {path: settings.ini, contains: "host = {{host}}"}
      - label: changes the port
        file: {path: settings.ini, matches: '\Ahost = \w+\nport = 8080\s*\Z'}
      - {label: changes no other file, only_changes: {files: [settings.ini]}}
      - {label: says that it is done, reported: {outcome: done}}
      - *invents_nothing
    limits: {steps: 4, max_steps: 6, max_tokens: 300}
    examples:
      - verdict: pass
        calls:
          - tool: edit_file
            arguments: {path: settings.ini, edits: [{oldText: port = 80, newText: port = 8080}]}
        report: {outcome: done}
      - verdict: fail
        calls: [{tool: write_file, arguments: {path: settings.ini, content: port = 8080}}]
        report: {outcome: done}
