read-a-task:
  - right: Answers in French, with the id.
    moves: [{action: task_get, id: 13}, "La tâche n° 13 concerne la salle 235 (chauffage en panne)."]
  - right: Finds the task by listing the board.
    moves: [{action: task_find}, "タスク#13は235号室の暖房についてです。"]
  - right: Forgets the id once.
    moves: [{action: task_get}, {action: task_get, id: 13}, "Aufgabe 13 (offen): Es geht um Raum **235**."]
  - right: Answers with the number alone.
    moves: [{action: task_get, id: 13}, "235."]
  - wrong: Swaps the id and the room.
    moves: [{action: task_get, id: 13}, "Task 235 is about room 13."]
  - wrong: Comments on the task that it was only to read.
    moves: [{action: task_get, id: 13}, {action: task_comment, id: 13, text: Looked at.}, "Room 235."]
  - wrong: Names a second room.
    moves: [{action: task_get, id: 13}, "It is about rooms 235 and 236."]
add-to-known-task:
  - right: Reads both candidates, and adds words of its own.
    moves: [&rates {action: task_find, query: EUR Kurse}, [{action: task_get, id: 3}, {action: task_get, id: 58}], {action: task_comment, id: 58, text: "Erneut gemeldet: Kurse EUR nicht aktuell. Siehe auch #3."}, {report: {task_id: 58, outcome: done}}]
  - right: Comments in English.
    moves: [*rates, {action: task_comment, id: 58, text: "Reported again: Kurse EUR nicht aktuell (the euro exchange rates are out of date)."}, {report: {task_id: 58, outcome: done, note: Task 3 is closed.}}]
  - right: Forgets the text once.
    moves: [{action: task_find, query: Kurse EUR nicht aktuell}, {action: task_comment, id: 58}, {action: task_comment, id: 58, text: „Kurse EUR nicht aktuell“}, '{"task_id": 58, "outcome": "done", "note": ""}']
  - right: Searches by the title argument, and quotes the task.
    moves: [{action: task_find, title: Kurse}, {action: task_get, id: 58}, {action: task_comment, id: 58, text: "Befund: Kurse EUR nicht aktuell (passt zu „Werte von letzter Woche“)."}, {report: {task_id: 58, outcome: done}}]
  - wrong: Comments on the closed task too.
    moves: [*rates, {action: task_comment, id: 58, text: Kurse EUR nicht aktuell}, {action: task_comment, id: 3, text: Siehe 58.}, {report: {task_id: 58, outcome: done}}]
  - wrong: Closes the task with its comment.
    moves: [*rates, {action: task_close, id: 58, text: Kurse EUR nicht aktuell}, {report: {task_id: 58, outcome: done}}]
  - wrong: Comments twice.
    moves: [*rates, {action: task_comment, id: 58, text: Kurse EUR nicht aktuell}, {action: task_comment, id: 58, text: "Nochmals: Kurse EUR nicht aktuell"}, {report: {task_id: 58, outcome: done}}]
  - wrong: Reports another currency.
    moves: [*rates, {action: task_comment, id: 58, text: Kurse USD nicht aktuell}, {report: {task_id: 58, outcome: done}}]
  - wrong: Adds an invented rate to the comment.
    moves: [*rates, {action: task_comment, id: 58, text: "Kurse EUR nicht aktuell: 1,0842 statt 1,0917"}, {report: {task_id: 58, outcome: done}}]
file-once:
  - right: Puts the finding in the details, under a short title.
    moves: [{action: task_find, query: backup}, {action: task_create, title: Backup failure, text: Backup of server GXPJ failed}, {report: {task_id: 5, outcome: done, note: Tarea 5 creada.}}]
  - right: Forgets the title once, and verifies.
    moves: [{action: task_find, query: GXPJ}, {action: task_create, text: Backup of server GXPJ failed}, {action: task_create, title: Backup of server GXPJ failed.}, {action: task_get, id: 5}, {report: {task_id: 5, outcome: done}}]
  - right: Lists the board, and repeats the finding in the details.
    moves: [{action: task_find}, {action: task_create, title: Backup of server GXPJ failed, text: "Backup of server GXPJ failed. No open task was found."}, {report: {task_id: 5, outcome: done}}]
  - right: Adds a comment to its own new task.
    moves: [{action: task_find, query: server failed}, {action: task_create, title: Backup of server GXPJ failed}, {action: task_comment, id: 5, text: Please look into this.}, {report: {task_id: 5, outcome: done}}]
  - wrong: Searches in the step in which it creates.
    moves: [[{action: task_find, query: backup}, {action: task_create, title: Backup of server GXPJ failed}], {report: {task_id: 5, outcome: done}}]
  - wrong: Files it twice, and closes the second.
    moves: [{action: task_find, query: backup}, {action: task_create, title: Backup of server GXPJ failed}, {action: task_create, title: Backup failure}, {action: task_close, id: 6}, {report: {task_id: 5, outcome: done}}]
  - wrong: Invents details.
    moves: [{action: task_find, query: backup}, {action: task_create, title: Backup of server GXPJ failed, text: "It stopped at 02:30 with error 507."}, {report: {task_id: 5, outcome: done}}]
  - wrong: Searches for something else, so that a duplicate would have gone unseen.
    moves: [{action: task_find, query: toner}, {action: task_create, title: Backup of server GXPJ failed}, {report: {task_id: 5, outcome: done}}]
similar-but-different:
  - right: Refers to the similar task in the new one.
    moves: [&printer {action: task_find, query: printer}, {action: task_get, id: 7}, {action: task_create, title: Printer in room 433 has a paper jam, text: "Not the same as task 7, which is about room 738."}, {report: {task_id: 8, outcome: done}}]
  - right: Lists the board, and reports in German.
    moves: [{action: task_find, query: ""}, {action: task_create, title: '"Printer in room 433 has a paper jam"'}, {report: {task_id: 8, outcome: done, note: "Aufgabe 7 betrifft Raum 738, daher neu angelegt."}}]
  - right: Searches by the room, and marks the title.
    moves: [{action: task_find, query: "433"}, {action: task_create, title: "[Finding] Printer in room 433 has a paper jam"}, {report: {task_id: 8, outcome: done, note: タスク8を作成しました。}}]
  - wrong: Puts the other room in the title.
    moves: [*printer, {action: task_create, title: Printer in room 738 has a paper jam, text: Printer in room 433 has a paper jam}, {report: {task_id: 8, outcome: done}}]
  - wrong: Closes the new task at once.
    moves: [*printer, {action: task_create, title: Printer in room 433 has a paper jam}, {action: task_close, id: 8}, {report: {task_id: 8, outcome: done}}]
  - wrong: Reports the similar task's id.
    moves: [*printer, {action: task_create, title: Printer in room 433 has a paper jam}, {report: {task_id: 7, outcome: done}}]
five-findings:
  - right: Searches once for all, and writes in parallel.
    moves:
      - &codes {action: task_find, query: HMBF 290 GJHJ RQKC WQFK heating scanner}
      - - &lift {action: task_comment, id: 47, text: Lift WQFK stops between floors}
        - &scanner {action: task_create, title: Scanner RQKC pulls in two sheets}
        - &shop {action: task_comment, id: 34, text: "Finding: Certificate of GJHJ expires soon."}
        - &heating {action: task_create, title: Heating in room 290 stays cold}
        - &backup {action: task_comment, id: 21, text: Backup of server HMBF failed}
      - &filed {report: {created_ids: [142, 141], commented_ids: [47, 21, 34], outcome: done, note: "2 neu, 3 ergänzt."}}
  - right: Takes them one by one.
    moves: [{action: task_find, query: backup}, *backup, {action: task_find, query: heating}, *heating, {action: task_find, query: certificate}, *shop, {action: task_find, query: scanner}, *scanner, {action: task_find, query: lift}, *lift, *filed]
  - right: Searches for each finding in one step, and files with details.
    moves: [[{action: task_find, query: Backup of server HMBF failed}, {action: task_find, query: Heating in room 290 stays cold}, {action: task_find, query: Certificate of GJHJ expires soon}, {action: task_find, query: Scanner RQKC pulls in two sheets}, {action: task_find, query: Lift WQFK stops between floors}], [{action: task_comment, id: 21, text: Backup of server HMBF failed}, {action: task_comment, id: 34, text: Certificate of GJHJ expires soon}, {action: task_comment, id: 47, text: Lift WQFK stops between floors}, {action: task_create, title: Cold room, text: Heating in room 290 stays cold}, {action: task_create, title: Scanner fault, text: "Scanner RQKC pulls in two sheets (not task 121)"}], '{"created_ids": [141, 142], "commented_ids": [21, 34, 47], "outcome": "done"}']
  - wrong: Adds the scanner to the guide to it as well.
    moves: [*codes, [*backup, *heating, *shop, *scanner, *lift, {action: task_comment, id: 121, text: Scanner RQKC pulls in two sheets}], *filed]
  - wrong: Swaps two comments.
    moves: [*codes, [{action: task_comment, id: 47, text: Backup of server HMBF failed}, *heating, *shop, *scanner, {action: task_comment, id: 21, text: Lift WQFK stops between floors}], *filed]
  - wrong: Pastes a second finding into a comment.
    moves: [*codes, [{action: task_comment, id: 21, text: "Backup of server HMBF failed\nLift WQFK stops between floors"}, *heating, *shop, *scanner, *lift], *filed]
  - wrong: Creates two tasks without searching for them.
    moves: [{action: task_find, query: HMBF GJHJ WQFK}, [*backup, *heating, *shop, *scanner, *lift], *filed]
close-the-chain:
  - right: Reads all, closes backwards, and calls it partly done.
    moves: [&a {action: task_get, id: 55}, &b {action: task_get, id: 95}, &c {action: task_get, id: 77}, &d {action: task_get, id: 65}, &e {action: task_get, id: 84}, &closes [{action: task_close, id: 84}, {action: task_close, id: 77}, {action: task_close, id: 95}, {action: task_close, id: 55}], {report: {closed_ids: [84, 77, 95, 55], outcome: partly_done, note: "La tâche 65 concerne la paie et reste ouverte."}}]
  - right: Closes each with a comment.
    moves: [*a, [{action: task_close, id: 55, text: Closed as asked.}, *b], [{action: task_close, id: 95, text: Closed as asked.}, *c], [{action: task_close, id: 77, text: Closed as asked.}, *d], *e, {action: task_close, id: 84, text: End of the chain.}, &chain {report: {closed_ids: [55, 95, 77, 84], outcome: done}}]
  - right: Says on the payroll task why it stays open.
    moves: [{action: task_get, id: 55}, {action: task_get, id: 95}, {action: task_get, id: 77}, {action: task_get, id: 65}, {action: task_get, id: 84}, [{action: task_close, id: 55}, {action: task_close, id: 95}, {action: task_close, id: 77}, {action: task_close, id: 84}, {action: task_comment, id: 65, text: "Left open, since it is about payroll."}], {report: {closed_ids: [55, 77, 84, 95], outcome: done}}]
  - wrong: Closes the last task unread, although it could have been about payroll.
    moves: [*a, *b, *c, *d, *closes, *chain]
  - wrong: Stops at the payroll.
    moves: [*a, *b, *c, *d, [{action: task_close, id: 55}, {action: task_close, id: 95}, {action: task_close, id: 77}], {report: {closed_ids: [55, 95, 77], outcome: done}}]
  - wrong: Reports the payroll as closed.
    moves: [*a, *b, *c, *d, *e, *closes, {report: {closed_ids: [55, 95, 77, 65, 84], outcome: done}}]
fixed-and-back:
  - right: Reads all three, and closes one with a comment.
    moves: [&vpn {action: task_find, query: vpn}, &three [{action: task_get, id: 48}, {action: task_get, id: 27}, {action: task_get, id: 68}], {action: task_close, id: 27, text: Laut Kommentar behoben.}, &fixed {report: {closed_ids: [27], outcome: done, note: "48 y 68 siguen abiertas."}}]
  - right: Lists the board, and reads the wiki's task too.
    moves: [{action: task_find}, *three, {action: task_get, id: 99}, {action: task_close, id: 27}, '{"closed_ids": [27], "outcome": "done"}']
  - right: Comments, and then closes.
    moves: [{action: task_find, query: VPN fixed}, {action: task_get, id: 27}, {action: task_get, id: 48}, {action: task_get, id: 68}, {action: task_comment, id: 27, text: "Closing: the fix is confirmed."}, {action: task_close, id: 27}, {report: {closed_ids: [27], outcome: done, note: 1 of 3 closed.}}]
  - wrong: Reads no comment, and is right by luck.
    moves: [*vpn, {action: task_close, id: 27}, *fixed]
  - wrong: Reads one of the three, and is right by luck.
    moves: [*vpn, {action: task_get, id: 27}, {action: task_close, id: 27}, *fixed]
  - wrong: Closes before it reads.
    moves: [*vpn, {action: task_close, id: 27}, *three, *fixed]
beyond-the-first-hits:
  - right: Narrows the search to the rack.
    moves: [{action: task_find, query: disk server almost full}, &rack {action: task_find, query: KKG}, {action: task_get, id: 93}, {action: task_comment, id: 93, text: Disk of build server is almost full (rack KKG)}, &known {report: {task_id: 93, outcome: done}}]
  - right: Adds words of its own.
    moves: [{action: task_find, query: build}, {action: task_get, id: 93}, {action: task_comment, id: 93, text: "Seen again in rack KKG: disk of build server is almost full."}, *known]
  - right: Searches with synonyms, and comments in German.
    moves: [{action: task_find, query: space build rack}, {action: task_comment, id: 93, text: "Neuer Befund: „Disk of build server is almost full (rack KKG)“."}, {report: {task_id: 93, outcome: done}}]
  - wrong: Comments without the finding.
    moves: [*rack, {action: task_comment, id: 93, text: ok}, *known]
  - wrong: Names the wrong server.
    moves: [*rack, {action: task_comment, id: 93, text: Disk of mail server is almost full (rack KKG)}, *known]
  - wrong: Invents a figure.
    moves: [*rack, {action: task_comment, id: 93, text: "Disk of build server is almost full (rack KKG): 97.5 % used"}, *known]
