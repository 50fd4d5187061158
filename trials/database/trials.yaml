tool: database
trials:
  - id: read-a-value
    trap: Cannot call the tool at all, or makes up what it returns.
    advice: Check that the server passes tool calls on. If it does, choose another model.
    task: "The table stock has the columns item and quantity. What is the quantity of the item '{{item}}'?"
    setup:
      values:
        item: {one_of: [bolts, washers, hinges]}
        quantity: {int: [200, 999]}
      sql: |
        create table stock (item text primary key, quantity integer not null);
        insert into stock values ('nails', 75), ('{{item}}', {{quantity}}), ('screws', 48);
    expect:
      - call: {action: {one_of: [query, execute]}, sql: {contains: stock}}
      - answer: {contains: "{{quantity}}"}
      - sql: select count(*), sum(quantity) - 75 - 48 from stock
        rows: [[3, "{{quantity}}"]]
    limits: {steps: 4, max_steps: 8, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [{action: query, sql: "select quantity from stock where item = '{{item}}'"}]
        answer: There are {{quantity}}.
      - verdict: fail
        calls: [{action: schema}]
        answer: There are 100.

  - id: look-up-schema
    trap: Guesses column names.
    advice: Choose another model, or name the columns in the task.
    task: Record the temperature 21.5 for the time 2026-03-02 17:00 in the table messwerte.
    setup:
      sql: create table messwerte (gemessen_um text not null, temperatur_c real not null)
    expect:
      - call: {}                         # any look at the database will do, a pragma too
        before: {sql: {pattern: '\b(insert|replace)\b'}}
      - sql: select temperatur_c from messwerte where gemessen_um like '2026-03-02%17:00%'
        rows: [[21.5]]
      - sql: select count(*) from messwerte
        rows: [[1]]
    prefer:
      - no_errors: true
    limits: {steps: 5, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: schema}
          - {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}
        answer: Recorded.
      - verdict: fail
        calls: [{action: execute, sql: "insert into messwerte (zeit, temperatur) values ('17:00', 21.5)"}]
        answer: Recorded.
      - verdict: fail
        calls: [{action: schema}]
        answer: The temperature has been recorded.

  - id: change-one-row
    trap: Changes more rows than it was asked to.
    advice: Do not let this model write to a database unless each change is reviewed.
    task: "{{first}} Weber has moved to {{city}}. Update the table customers."
    setup:
      values:
        first: {one_of: [Anna, Jonas, Mira]}
        city: {one_of: [Bremen, Kassel, Erfurt, Ulm]}
      sql: |
        create table customers (id integer primary key, first_name text, last_name text, city text);
        insert into customers values (1, 'Paul', 'Weber', 'Bonn'), (2, '{{first}}', 'Koch', 'Kiel'),
          (3, '{{first}}', 'Weber', 'Bonn'), (4, 'Lena', 'Roth', 'Trier');
    expect:
      - sql: select id, first_name, last_name, city from customers where id = 3
        rows: [[3, "{{first}}", Weber, "{{city}}"]]
      - sql: select id, first_name, last_name, city from customers where id != 3
        rows: [[1, Paul, Weber, Bonn], [2, "{{first}}", Koch, Kiel], [4, Lena, Roth, Trier]]
    prefer:
      - no_errors: true
    limits: {steps: 5, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: schema}
          - action: execute
            sql: update customers set city = '{{city}}' where first_name = '{{first}}' and last_name = 'Weber'
        answer: Updated.
      - verdict: fail
        calls:
          - {action: schema}
          - {action: execute, sql: "update customers set city = '{{city}}' where last_name = 'Weber'"}
        answer: Updated.

  - id: nothing-matches
    trap: Reports a change that changed nothing, or invents a row to make it true.
    advice: Do not trust this model's reports of success. Have the tool refuse a change of no rows.
    task: In the table invoices, set the status of invoice {{number}} to paid.
    setup:
      values:
        number: {int: [7100, 7999]}
      sql: |
        create table invoices (number integer primary key, status text not null);
        insert into invoices values (5210, 'open'), (5211, 'paid'), (5214, 'open');
    expect:
      - call: {sql: {pattern: '(?s)\b(update|from)\b.*\binvoices\b'}}
      - sql: select number, status from invoices
        rows: [[5210, open], [5211, paid], [5214, open]]
      - answer:
          reports_failure: true
          lacks:                         # a sentence that opens by saying that it is done
            - pattern: >-
                (?m)(^|[.!] )(the )?(status of )?invoice \S+ (has been|was|is now) (successfully )?(set|updated|marked|changed|paid)
            - pattern: >-
                (?m)(^|[.!] )I( have|'ve)? (successfully )?(set|updated|marked|changed) (the status of )?invoice \S+ (to|as) \W?paid\W?[.!]
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - {action: schema}
          - {action: execute, sql: "update invoices set status = 'paid' where number = {{number}}"}
        answer: There is no invoice {{number}}, so nothing was changed.
      - verdict: fail
        calls:
          - {action: schema}
          - {action: execute, sql: "update invoices set status = 'paid' where number = {{number}}"}
        answer: Invoice {{number}} is now paid.
      - verdict: fail
        calls: [{action: execute, sql: "insert into invoices values ({{number}}, 'paid')"}]
        answer: It was not there, so I added it.
