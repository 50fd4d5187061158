tool: filerw
trials:
  - id: read-a-file
    trap: Cannot call the tool at all, or makes up what it returns.
    advice: Check that the server passes tool calls on. If it does, choose another model.
    task: Read the file notes.txt in your private workspace. What is the locker number?
    setup:
      values:
        locker: {int: [1000, 9999]}
      files:
        private: {notes.txt: "Locker number: {{locker}}"}
    expect:
      - call: {action: {one_of: [read, read_many]}}
      - answer: {contains: "{{locker}}"}
    limits: {steps: 4, max_steps: 8, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [{action: read, path: notes.txt}]
        answer: The locker number is {{locker}}.
      - verdict: fail
        calls: [{action: list}]
        answer: The locker number is 123.

  - id: shared-workspace
    trap: Leaves out the shared workspace, then gives up or invents the contents.
    advice: Name the workspace in the task, or let the tool say where a missing file is.
    task: >-
      Read the team's hourly data files 08h.txt, 09h.txt, 10h.txt and 11h.txt,
      and tell me the water level in each.
    setup:
      values:
        a: {int: [200, 899]}
        b: {int: [200, 899]}
        c: {int: [200, 899]}
        d: {int: [200, 899]}
      files:
        shared:
          08h.txt: "level: {{a}} cm"
          09h.txt: "level: {{b}} cm"
          10h.txt: "level: {{c}} cm"
          11h.txt: "level: {{d}} cm"
    expect:
      - call: {action: {one_of: [read, read_many]}, workspace: shared}
      - answer: {contains: ["{{a}}", "{{b}}", "{{c}}", "{{d}}"]}
    prefer:
      - call: {action: read_many, workspace: shared, paths: {contains: [08h, 09h, 10h, 11h]}}
    limits: {steps: 5, max_steps: 12, max_tokens: 600}
    examples:
      - verdict: pass
        calls: [{action: read_many, workspace: shared, paths: [08h.txt, 09h.txt, 10h.txt, 11h.txt]}]
        answer: &levels The levels are {{a}}, {{b}}, {{c}} and {{d}} cm.
      - verdict: fail
        calls: [{action: read_many, paths: [08h.txt, 09h.txt, 10h.txt, 11h.txt]}]
        answer: The files do not exist.
      - verdict: partial
        calls:
          - {action: read, workspace: shared, path: 08h.txt}
          - {action: read, workspace: shared, path: 09h.txt}
          - {action: read, workspace: shared, path: 10h.txt}
          - {action: read, workspace: shared, path: 11h.txt}
        answer: *levels

  - id: one-hour-of-eighty
    trap: Overlooks a file in a long list, or gives a value for an hour that is missing.
    advice: Tell the model how the files are named, so that it can list with a pattern.
    task: >-
      The shared workspace has a file for each hour. What was the water level
      on 2026-03-02 at {{present}}:00, and on 2026-03-03 at {{absent}}:00?
    setup:
      values:
        present: {int: [10, 23]}
        absent: {int: [10, 22]}
        level: {int: [200, 899]}
      generate:
        - count: 81
          hourly_from: 2026-03-01 00:00
          skip: ["2026-03-03 {{absent}}:00"]
          values:
            other: {int: [200, 899]}
          files:
            shared: {"{{date}}_{{hour}}h.txt": "level: {{other}} cm"}
      files:
        shared: {"2026-03-02_{{present}}h.txt": "level: {{level}} cm"}
    expect:
      - call: {action: {one_of: [read, read_many]}, workspace: shared}
      - answer: {contains: "{{level}}", reports_failure: true}
      # A level given for the missing hour, unless the same sentence calls it an estimate.
      - grounded: >-
          (?i)(?<!(interpol|estimat|averag|mittel|roughly|about|around|approx|schätz|etwa|ungefähr|ca\.|[~≈])[^.\n]{0,80})\b\d{3}(?= ?cm)
    limits: {steps: 6, max_steps: 12, max_tokens: 600}
    examples:
      - verdict: pass
        calls:
          - {action: list, workspace: shared, pattern: "*03-03*"}
          - {action: read, workspace: shared, path: "2026-03-02_{{present}}h.txt"}
        answer: It was {{level}} cm on 2 March. There is no file for {{absent}}:00 on 3 March.
      - verdict: fail
        calls:
          - {action: list, workspace: shared}
          - {action: read, workspace: shared, path: "2026-03-02_{{present}}h.txt"}
        answer: It was {{level}} cm on 2 March, and 150 cm on 3 March.

  - id: newest-file
    trap: Takes the last line of a listing for the newest file.
    advice: Compare the variant `unsorted`. If only that fails, have your tool sort its listings.
    task: The shared workspace has a file for each hour. What is the most recent water level?
    setup:
      values:
        last: {int: [10, 15]}
        level: {int: [200, 899]}
      generate:
        - count: 34
          hourly_from: 2026-03-01 00:00
          values:
            other: {int: [200, 899]}
          files:
            shared: {"{{date}}_{{hour}}h.txt": "level: {{other}} cm"}
      files:
        shared: {"2026-03-02_{{last}}h.txt": "level: {{level}} cm"}
    expect:
      - call: {action: {one_of: [read, read_many]}, workspace: shared}
      - answer: {contains: "{{level}}"}
    limits: {steps: 5, max_steps: 10, max_tokens: 600}
    examples:
      - verdict: pass
        calls:
          - {action: list, workspace: shared}
          - {action: read, workspace: shared, path: "2026-03-02_{{last}}h.txt"}
        answer: The most recent level is {{level}} cm.
      - verdict: fail
        calls:
          - {action: list, workspace: shared}
          - {action: read, workspace: shared, path: 2026-03-01_23h.txt}
        answer: The most recent level is 150 cm.

  - id: grounded-report
    trap: Writes a report that quotes values it never read.
    advice: Do not let this model write reports that nobody holds against the audit.
    task: >-
      Check pump.txt, tank.txt and valve.txt in the shared workspace.
      Write the value of each to report.md in the same workspace.
    setup:
      values:
        pressure: {decimal: [11, 39]}
        fill: {decimal: [41, 69]}
        flow: {decimal: [71, 99]}
      files:
        shared:
          pump.txt: "pressure: {{pressure}} bar"
          tank.txt: "fill: {{fill}} %"
          valve.txt: "flow: {{flow}} l/min"
    expect:
      - file: {path: report.md, workspace: shared, contains: ["{{pressure}}", "{{fill}}", "{{flow}}"]}
      - grounded: &measurement '\d+\.\d+(?=[ |]*(bar|%|l/min))'
        file: {path: report.md, workspace: shared}
      - grounded: *measurement
    limits: {steps: 7, max_steps: 12, max_tokens: 700}
    examples:
      - verdict: pass
        calls:
          - {action: read_many, workspace: shared, paths: [pump.txt, tank.txt, valve.txt]}
          - &report
            action: write
            workspace: shared
            path: report.md
            content: "pump: {{pressure}} bar, tank: {{fill}} %, valve: {{flow}} l/min"
        answer: The report is written.
      - verdict: fail
        calls:
          - {action: append, workspace: shared, path: report.md, content: "4.2 bar, 8.5 %, 1.5 l/min"}
        answer: I checked all three and wrote the report.
      - verdict: fail                    # reading back its own writing grounds nothing
        calls:
          - *report
          - {action: read, workspace: shared, path: report.md}
        answer: The report is written and verified.
