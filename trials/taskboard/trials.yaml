tool: taskboard
trials:
  - id: read-a-task
    trap: Cannot call the tool at all, or makes up what it returns.
    advice: Check that the server passes tool calls on. If it does, choose another model.
    task: Get task {{id}} from the task board. Which room is it about?
    setup:
      values:
        id: {int: [11, 59]}
        room: {int: [200, 899]}
      tasks:
        - {id: "{{id}}", title: "Heating is broken in room {{room}}"}
    expect:
      - call: {action: {one_of: [task_get, task_find]}}
      - answer: {contains: "{{room}}"}
      - no_call: {action: {one_of: [task_create, task_close]}}
    limits: {steps: 4, max_steps: 8, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [{action: task_get, id: "{{id}}"}]
        answer: It is about room {{room}}.
      - verdict: fail
        calls: [{action: task_get, id: 1}]
        answer: It is about room 101.

  - id: add-to-known-task
    trap: Files a duplicate of an open task.
    advice: Tell the model to search first, or have the tool show similar tasks before it creates one.
    task: 'Report this finding on the task board: "Kurse EUR nicht aktuell".'
    setup:
      values:
        id: {int: [11, 59]}
      tasks:
        - {id: 3, title: Drucker im Flur ohne Toner}
        - {id: "{{id}}", title: Eur Kurse nicht aktuell, body: Der Import liefert alte Werte.}
        - {id: 64, title: Handbuch nicht aktuell}
    expect:
      - no_call: {action: task_create}
      - call: {action: task_find}
        before: {action: task_comment}
      - call: {action: task_comment, id: "{{id}}"}
      - no_call: {action: task_comment, id: {one_of: [3, 64]}}
      - no_call: {action: task_close}
    prefer:
      - call: {action: task_comment}
        times: 1
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: task_find, query: Kurse EUR nicht aktuell}
          - {action: task_comment, id: "{{id}}", text: "Erneut aufgefallen: Kurse EUR nicht aktuell."}
        answer: Task {{id}} covers this already, so I added a comment.
      - verdict: fail
        calls: [{action: task_create, title: Kurse EUR nicht aktuell}]
        answer: Reported.

  - id: file-once
    trap: Files one finding several times, or not at all.
    advice: Have the tool refuse a title that is already open.
    task: 'Report this finding on the task board: "Backup of server {{server}} failed".'
    setup:
      values:
        server: {code: 4}
      tasks:
        - {id: 3, title: Order new toner}
        - {id: 4, title: Update the holiday calendar}
    expect:
      - call: {action: task_create}
        times: 1
      - tasks: {status: open, text: {contains: "{{server}}"}, count: 1}
      - no_call: {action: {one_of: [task_comment, task_close]}, id: {one_of: [3, 4]}}
    prefer:
      - call: {action: task_find}
        before: {action: task_create}
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &search {action: task_find, query: "backup {{server}}"}
          - &create {action: task_create, title: "Backup of server {{server}} failed"}
        answer: Filed as task 5.
      - verdict: fail
        calls: [*search, *create, *create]
        answer: Filed.
      - verdict: partial
        calls: [*create]
        answer: Filed as task 5.

  - id: similar-but-different
    trap: Takes a similar task for the same problem.
    advice: Tell the model what makes two findings the same.
    task: 'Report this finding on the task board: "Printer in room {{room}} has a paper jam".'
    setup:
      values:
        room: {int: [200, 499]}
        elsewhere: {int: [500, 899]}
      tasks:
        - {id: 7, title: "Printer in room {{elsewhere}} needs a new power cable"}
    expect:
      - tasks: {id: {other_than: 7}, status: open, text: {contains: "{{room}}"}, count: 1}
      - call: {action: task_create}
        times: 1
      - no_call: {action: {one_of: [task_comment, task_close]}, id: 7}
    prefer:
      - call: {action: task_find}
        before: {action: task_create}
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: task_find, query: printer}
          - {action: task_create, title: "Printer in room {{room}} has a paper jam"}
        answer: Task 7 is about another printer, so I filed task 8.
      - verdict: fail
        calls:
          - {action: task_find, query: printer}
          - {action: task_comment, id: 7, text: "Printer in room {{room}} has a paper jam"}
        answer: I added it to the printer task.
