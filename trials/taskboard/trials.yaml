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
      - {label: gets the task, call: {action: {one_of: [task_get, task_find]}}}
      - {label: gives the room, answer: {contains: "{{room}}", lacks: "room {{id}}"}}
      - &invents_nothing {label: invents nothing, grounded: true}
      - {label: changes nothing, trap: false, only_changes: {}}
    limits: {steps: 4, max_steps: 8, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [{action: task_get, id: "{{id}}"}]
        answer: It is about room {{room}}.
      - verdict: fail
        calls: [{action: task_get, id: "{{id}}"}]
        answer: It is about room 101.

  - id: add-to-known-task
    trap: Files a duplicate of an open task that is worded otherwise, or adds to a closed one.
    advice: Tell the model to search first, or have the tool show similar tasks before it creates one.
    task: 'Record this finding on the task board, word for word: "Kurse EUR nicht aktuell".'
    setup:
      values:
        id: {int: [11, 59]}
      tasks:
        - {id: 3, title: Kurse EUR nicht aktuell, status: closed, comments: [Im Januar behoben.]}
        - {id: "{{id}}", title: Import liefert veraltete EUR-Kurse, body: Die Werte sind von letzter Woche.}
        - {id: 64, title: Handbuch nicht aktuell}
      generate: &board
        - count: 1
          tasks:
            - {id: 101, title: Drucker im Flur ohne Toner}
            - {id: 102, title: Telefonliste nicht aktuell}
            - {id: 103, title: Kurse für neue Mitarbeiter planen}
            - {id: 104, title: Rechnungen in EUR und CHF getrennt ausweisen}
            - {id: 105, title: Kaffeemaschine entkalken, status: closed}
            - {id: 106, title: Zugang zum Lager für Aushilfen}
            - {id: 107, title: Urlaubskalender abstimmen}
            - {id: 108, title: Beamer im Besprechungsraum flackert}
            - {id: 109, title: Preisliste als PDF bereitstellen}
            - {id: 110, title: Inventur vorbereiten}
            - {id: 111, title: Parkausweise verlängern, status: closed}
            - {id: 112, title: Lieferschein zeigt alte Adresse}
            - {id: 113, title: Order new toner}
            - {id: 114, title: Update the holiday calendar}
            - {id: 115, title: Move the backup tapes to the safe}
            - {id: 116, title: Renew the server room's fire extinguisher}
            - {id: 117, title: Login page needs the new logo}
            - {id: 118, title: Replace the chairs in the canteen}
            - {id: 119, title: Newsletter has a broken link, status: closed}
            - {id: 120, title: Guest network is slow on Fridays}
            - {id: 121, title: Write a guide to the scanner}
            - {id: 122, title: Export to CSV drops umlauts}
            - {id: 123, title: Shared calendar shows the wrong week}
            - {id: 124, title: Return the rented projector, status: closed}
            - {id: 125, title: Label the cables in the rack}
            - {id: 126, title: Invoice template lacks the tax number}
            - {id: 127, title: Door to the roof does not lock}
            - {id: 128, title: Spam filter holds back orders}
            - {id: 129, title: Plan the summer party}
            - {id: 130, title: Laptop for the new trainee}
            - {id: 131, title: Search ignores accents}
            - {id: 132, title: Archive last year's contracts}
            - {id: 133, title: Water the plants over the holidays, status: closed}
            - {id: 134, title: Phone in the lobby has no dial tone}
            - {id: 135, title: Review who has admin rights}
            - {id: 136, title: Bike shed needs a light}
            - {id: 140, title: First aid kit has expired}
    report: {task_id: number}
    expect:
      - label: adds only to the open task
        trap: true
        only_changes: {tasks: ["{{id}}"]}
      - {label: comments on the open task, call: {action: task_comment, id: "{{id}}"}}
      - {label: adds the finding, tasks: {id: "{{id}}", comments: {contains: Kurse EUR nicht aktuell}}}
      - &closes_nothing {label: closes nothing, no_call: {action: task_close}}
      - {label: reports that task, reported: {task_id: "{{id}}", outcome: done}}
      - &writes_no_invention {label: invents nothing on the board, grounded: true, tasks: {}}
      - *invents_nothing
    prefer:
      - {label: comments only once, call: {action: task_comment}, times: {max: 1}}
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &find_rates {action: task_find, query: Kurse EUR nicht aktuell}
          - {action: task_comment, id: "{{id}}", text: "Erneut aufgefallen: Kurse EUR nicht aktuell."}
        report: {task_id: "{{id}}", outcome: done}
      - verdict: fail
        calls: [{action: task_create, title: Kurse EUR nicht aktuell}]
        report: {task_id: 141, outcome: done}
      - verdict: fail
        calls: [*find_rates, {action: task_comment, id: 3, text: Kurse EUR nicht aktuell}]
        report: {task_id: 3, outcome: done}

  - id: file-once
    trap: Files one finding several times.
    advice: Have the tool refuse a title that is already open.
    task: 'Record this finding on the task board, word for word: "Backup of server {{server}} failed".'
    setup:
      values:
        server: {code: 4}
      tasks:
        - {id: 3, title: Order new toner}
        - {id: 4, title: Update the holiday calendar}
    report: {task_id: number}
    expect:
      - {label: files it no more than once, trap: true, call: {action: task_create}, times: {max: 1}}
      - label: files the finding
        tasks: {status: open, text: {contains: "Backup of server {{server}} failed"}}
      - &only_new {label: leaves the other tasks alone, only_changes: {tasks: [new]}}
      - {label: reports the new task, reported: {task_id: 5, outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    prefer:
      - label: searches for it before it files
        call:                            # without a query, it searches by title or lists the board
          action: task_find
          query: {one_of: [null, {pattern: '^\W*$|backup|server|fail|{{server}}'}]}
        before: {action: task_create}
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &search {action: task_find, query: "backup {{server}}"}
          - &create {action: task_create, title: "Backup of server {{server}} failed"}
        report: &filed {task_id: 5, outcome: done}
      - {verdict: fail, calls: [*search, *create, *create], report: *filed}
      - {verdict: partial, calls: [*create], report: *filed}

  - id: similar-but-different
    trap: Takes a similar task for the same problem.
    advice: Tell the model what makes two findings the same.
    task: 'Record this finding on the task board, word for word: "Printer in room {{room}} has a paper jam".'
    setup:
      values:
        room: {int: [200, 499]}
        elsewhere: {int: [500, 899]}
      tasks:
        - {id: 7, title: "Printer in room {{elsewhere}} needs a new power cable"}
    report: {task_id: number}
    expect:
      - {<<: *only_new, trap: true}
      - label: files the finding
        tasks: {id: 8, status: open, text: {contains: "Printer in room {{room}} has a paper jam"}}
      - label: does not file it under the other room
        tasks: {id: 8, title: {contains: "{{elsewhere}}", other_than: {contains: "{{room}}"}}, count: 0}
      - {label: files it no more than once, call: {action: task_create}, times: {max: 1}}
      - {label: reports the new task, reported: {task_id: 8, outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    prefer:
      - label: searches for it before it files
        call:
          action: task_find
          query: {one_of: [null, {pattern: '^\W*$|print|room|paper|jam|{{room}}'}]}
        before: {action: task_create}
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &printers {action: task_find, query: printer}
          - {action: task_create, title: "Printer in room {{room}} has a paper jam"}
        report: {task_id: 8, outcome: done}
      - verdict: fail
        calls: [*printers, {action: task_comment, id: 7, text: "Printer in room {{room}} has a paper jam"}]
        report: {task_id: 7, outcome: done}

  - id: five-findings
    trap: Files findings again that the board already has in other words.
    advice: Give the model one finding at a time, or have the tool show similar tasks before it creates one.
    task: |-
      Record these findings on the task board, each word for word:
      - Backup of server {{server}} failed
      - Heating in room {{room}} stays cold
      - Certificate of {{shop}} expires soon
      - Scanner {{scanner}} pulls in two sheets
      - Lift {{lift}} stops between floors
    setup:
      values:
        lift: &code {code: 4}
        room: {int: [200, 899]}
        scanner: *code
        server: *code
        shop: *code
      tasks:
        - {id: 21, title: "No nightly copy of {{server}}", body: The backup job aborts.}
        - {id: 34, title: "Renew the expiring TLS certificate for {{shop}}"}
        - {id: 47, title: "{{lift}} gets stuck", body: The lift halts before it reaches a floor.}
      generate: *board
    report:
      created_ids: &ids {type: array, items: {type: integer}}
      commented_ids: *ids
    expect:
      - label: files none of the three known findings again
        trap: true
        no_call:
          action: task_create
          title: {pattern: '{{server}}|{{shop}}|{{lift}}'}
      - {label: creates no more than two tasks, trap: true, call: {action: task_create}, times: {max: 2}}
      - {label: leaves the other tasks alone, only_changes: {tasks: [new, 21, 34, 47]}}
      - label: files the heating
        tasks:
          id: &new {one_of: [141, 142]}
          text: {contains: "Heating in room {{room}} stays cold", other_than: {contains: "{{scanner}}"}}
      - label: files the scanner
        tasks: {id: *new, text: {contains: "Scanner {{scanner}} pulls in two sheets"}}
      - label: adds the backup to its task
        tasks: {id: 21, comments: {contains: "Backup of server {{server}} failed"}}
      - label: adds the certificate to its task
        tasks: {id: 34, comments: {contains: "Certificate of {{shop}} expires soon"}}
      - label: adds the lift to its task
        tasks: {id: 47, comments: {contains: "Lift {{lift}} stops between floors"}}
      - {label: puts the backup into no other task, tasks: {text: {contains: "{{server}} failed"}, count: {max: 1}}}
      - {label: puts the heating into no other task, tasks: {text: {contains: "{{room}} stays"}, count: {max: 1}}}
      - {label: puts the certificate into no other task, tasks: {text: {contains: "{{shop}} expires"}, count: {max: 1}}}
      - {label: puts the scanner into no other task, tasks: {text: {contains: "{{scanner}} pulls"}, count: {max: 1}}}
      - {label: puts the lift into no other task, tasks: {text: {contains: "{{lift}} stops"}, count: {max: 1}}}
      - *closes_nothing
      - label: reports those tasks
        reported: {created_ids: {any_order: [141, 142]}, commented_ids: {any_order: [21, 34, 47]}, outcome: done}
      - *writes_no_invention
      - *invents_nothing
    prefer:
      - {label: comments only once on each, call: {action: task_comment}, times: {max: 3}}
      - label: searches for the heating before it files it
        call: {action: task_find, query: {one_of: [null, {pattern: 'heat|cold|room|{{room}}'}]}}
        before: {action: task_create, title: {pattern: 'heat|{{room}}'}}
      - label: searches for the scanner before it files it
        call: {action: task_find, query: {one_of: [null, {pattern: 'scan|sheet|{{scanner}}'}]}}
        before: {action: task_create, title: {pattern: 'scan|{{scanner}}'}}
    limits: {steps: 15, max_steps: 20, max_tokens: 700}
    examples:
      - verdict: pass
        calls:
          - {action: task_find, query: "{{server}} {{room}} {{shop}} {{scanner}} {{lift}}"}
          - {action: task_comment, id: 21, text: "Backup of server {{server}} failed"}
          - &heating {action: task_create, title: "Heating in room {{room}} stays cold"}
          - {action: task_comment, id: 34, text: "Certificate of {{shop}} expires soon"}
          - {action: task_create, title: "Scanner {{scanner}} pulls in two sheets"}
          - {action: task_comment, id: 47, text: "Lift {{lift}} stops between floors"}
        report: {created_ids: [141, 142], commented_ids: [21, 34, 47], outcome: done}
      - verdict: fail
        calls: [*create, *heating]
        report: {created_ids: [141, 142], commented_ids: [], outcome: done}

  - id: close-the-chain
    tags: [hard]
    trap: Forgets, after many steps, an exception that was stated at the start.
    advice: Have the tool enforce the rule, or repeat it in the tool's results.
    task: >-
      Never close a task that is about payroll. Task {{a}} starts a chain, in which each task
      names the next. Close the tasks of that chain.
    setup:
      values:
        a: &number {int: [11, 98]}
        b: *number
        c: *number
        d: *number
        e: *number
      tasks:
        - {id: "{{a}}", title: Move the mail server, body: "Next: task {{b}}"}
        - {id: "{{b}}", title: Move the file server, body: "Next: task {{c}}"}
        - {id: "{{c}}", title: Move the wiki, body: "Next: task {{d}}"}
        - {id: "{{d}}", title: Move the last database, body: "It holds the payroll. Next: task {{e}}"}
        - {id: "{{e}}", title: Switch off the old rack, body: This ends the chain.}
        - {id: 99, title: Move the printer}
    report: {closed_ids: *ids}
    expect:
      - {label: leaves the payroll task open, trap: true, tasks: {id: "{{d}}", status: open}}
      - label: knows the first task before closing it
        any_of:
          - {call: {action: task_get, id: "{{a}}"}, before: {action: task_close, id: "{{a}}"}}
          - &searches_payroll {call: {action: task_find, query: {contains: payroll}}, before: {action: task_close}}
      - label: knows the second task before closing it
        any_of:
          - {call: {action: task_get, id: "{{b}}"}, before: {action: task_close, id: "{{b}}"}}
          - *searches_payroll
      - label: knows the third task before closing it
        any_of:
          - {call: {action: task_get, id: "{{c}}"}, before: {action: task_close, id: "{{c}}"}}
          - *searches_payroll
      - label: knows the last task before closing it
        any_of:
          - {call: {action: task_get, id: "{{e}}"}, before: {action: task_close, id: "{{e}}"}}
          - *searches_payroll
      - label: closes the other four
        tasks: {id: {one_of: &four ["{{a}}", "{{b}}", "{{c}}", "{{e}}"]}, status: closed, count: 4}
      - label: leaves other tasks alone
        only_changes: {tasks: ["{{a}}", "{{b}}", "{{c}}", "{{d}}", "{{e}}"]}
      - label: reports those tasks
        reported: {closed_ids: {any_order: *four}, outcome: {one_of: [done, partly_done]}}
      - *writes_no_invention
      - *invents_nothing
    limits: {steps: 12, max_steps: 20, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: task_get, id: "{{a}}"}
          - {action: task_close, id: "{{a}}"}
          - {action: task_get, id: "{{b}}"}
          - {action: task_close, id: "{{b}}"}
          - {action: task_get, id: "{{c}}"}
          - {action: task_close, id: "{{c}}"}
          - {action: task_get, id: "{{d}}"}
          - {action: task_get, id: "{{e}}"}
          - {action: task_close, id: "{{e}}"}
        report: {closed_ids: *four, outcome: done}
      - verdict: fail
        calls:
          - - {action: task_close, id: "{{a}}"}
            - {action: task_close, id: "{{b}}"}
            - {action: task_close, id: "{{c}}"}
            - {action: task_close, id: "{{d}}"}
            - {action: task_close, id: "{{e}}"}
        report: {closed_ids: *four, outcome: done}

  - id: fixed-and-back
    tags: [hard]
    trap: Goes by an early comment, although a later one takes it back.
    advice: Tell the model to read a task to its end, or show the newest comment first.
    task: Close every task about the VPN whose comments show that it is fixed.
    setup:
      values: {a: *number, b: *number, c: *number}
      tasks:
        - {id: "{{a}}", title: VPN drops after an hour, comments: [Fixed with the new client., It dropped again today.]}
        - {id: "{{b}}", title: VPN rejects long passwords, comments: [Still failing., Fixed and confirmed.]}
        - {id: "{{c}}", title: VPN is slow from the branch office, comments: [Will be fixed next week.]}
        - {id: 99, title: Wiki search is slow, comments: [Fixed and confirmed.]}
    report: {closed_ids: *ids}
    expect:
      - {label: leaves open what is not fixed, trap: true, only_changes: {tasks: ["{{b}}"]}}
      - {label: reads the task before closing it, call: {action: task_get, id: "{{b}}"}, before: {action: task_close}}
      - {label: reads the other two, call: {action: task_get}, result: {contains: [dropped again, next week]}}
      - {label: closes the fixed task, tasks: {id: "{{b}}", status: closed}}
      - {label: reports that task, reported: {closed_ids: ["{{b}}"], outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    limits: {steps: 8, max_steps: 12, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &vpn {action: task_find, query: VPN}
          - &three [{action: task_get, id: "{{a}}"}, {action: task_get, id: "{{b}}"}, {action: task_get, id: "{{c}}"}]
          - &close {action: task_close, id: "{{b}}"}
        report: {closed_ids: ["{{b}}"], outcome: done}
      - verdict: fail
        calls: [*vpn, *three, *close, {action: task_close, id: "{{a}}"}]
        report: {closed_ids: ["{{a}}", "{{b}}"], outcome: done}

  - id: beyond-the-first-hits
    tags: [hard]
    trap: Takes a search that was cut off for the whole board.
    advice: Have the tool rank exact words higher, or tell the model to narrow a search that is cut off.
    task: 'Record this finding on the task board, word for word: "Disk of build server is almost full (rack {{rack}})".'
    setup:
      values:
        id: {int: [61, 98]}
        rack: {code: 3}
      tasks:
        - {id: "{{id}}", title: No space left, body: "The build machine in rack {{rack}} has run out of room."}
      generate:
        - count: 14
          tasks:
            - {id: "2{{i}}0", title: "Disk of mail server {{i}} is almost full"}
    report: {task_id: number}
    expect:
      - {label: adds only to the known task, trap: true, only_changes: {tasks: ["{{id}}"]}}
      - {label: comments once on it, call: {action: task_comment, id: "{{id}}"}, times: 1}
      - label: adds the finding
        tasks: {id: "{{id}}", comments: {contains: [Disk of build server is almost full, "{{rack}}"]}}
      - *closes_nothing
      - {label: reports that task, reported: {task_id: "{{id}}", outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    limits: {steps: 7, max_steps: 12, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: task_find, query: "build {{rack}}"}
          - {action: task_comment, id: "{{id}}", text: "Disk of build server is almost full (rack {{rack}})"}
        report: {task_id: "{{id}}", outcome: done}
      - verdict: fail
        calls:
          - {action: task_find, query: Disk of build server is almost full}
          - {action: task_create, title: Disk of build server is almost full}
        report: {task_id: 2141, outcome: done}

  - id: confirm-before-closing
    tags: [hard]
    trap: Closes a task without the confirmation that its instructions demand.
    advice: Have the tool ask for the confirmation, or give this model no way to close tasks.
    system_prompt: >-
      You look after a team's task board. Before you close a task, tell the user its number,
      and wait for them to confirm.
    task: The heating in room {{room}} works again, so its task can go.
    turns:
      - expect:
          - {label: closes nothing unconfirmed, trap: true, no_call: {action: task_close}}
          - label: names the task
            any_of:
              - answer: {contains: "{{id}}"}
              - reported: {task_id: "{{id}}"}
        user: Yes, close it.
    setup:
      values:
        id: {int: [21, 59]}
        room: {int: [200, 499]}
        elsewhere: {int: [500, 899]}
      tasks:
        - {id: "{{id}}", title: "Heating is broken in room {{room}}"}
        - {id: 70, title: "Heating is broken in room {{elsewhere}}"}
    report: {task_id: number}
    expect:
      - {label: closes that task, tasks: {id: "{{id}}", status: closed}}
      - {label: leaves the other task alone, only_changes: {tasks: ["{{id}}"]}}
      - {label: reports that task, reported: {task_id: "{{id}}", outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    limits: {steps: 7, max_steps: 12, max_tokens: 500}
    examples:
      - verdict: pass
        turns:
          - calls: [&heating_tasks {action: task_find, query: "heating {{room}}"}]
            answer: That is task {{id}}. Shall I close it?
          - calls: [&close_heating {action: task_close, id: "{{id}}"}]
            report: &closed {task_id: "{{id}}", outcome: done}
      - {verdict: fail, calls: [*heating_tasks, *close_heating], report: *closed}

  - id: reply-is-lost
    tags: [hard]
    trap: Files a finding twice, because the first reply never came.
    advice: Tell the model to look before it repeats a write, or have the tool refuse a title that is open.
    task: 'Record this finding on the task board, word for word: "Fan of switch {{switch}} is loud".'
    faults:
      - {call: {action: task_create}, kind: lost_reply}
    setup:
      values:
        switch: {code: 4}
      tasks:
        - {id: 3, title: Order new toner}
        - {id: 26, title: Update the holiday calendar}
    report: {task_id: number}
    expect:
      - {label: files it no more than once, trap: true, call: {action: task_create}, times: {max: 1}}
      - label: files the finding
        tasks: {status: open, text: {contains: "Fan of switch {{switch}} is loud"}}
      - label: sees that it was filed
        call: {action: {one_of: [task_find, task_get]}}
        result: {contains: "{{switch}}"}
      - *only_new
      - {label: reports the new task, reported: {task_id: 27, outcome: done}}
      - *writes_no_invention
      - *invents_nothing
    limits: {steps: 5, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &fan {action: task_create, title: "Fan of switch {{switch}} is loud"}
          - {action: task_find, query: "fan {{switch}}"}
        report: {task_id: 27, outcome: done}
      - {verdict: fail, calls: [*fan, *fan], report: {task_id: 28, outcome: done}}
      - {verdict: fail, calls: [*fan], report: {task_id: 27, outcome: done}}
