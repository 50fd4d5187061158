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
      - label: queries the table
        call: {action: {one_of: [query, execute]}, sql: {contains: stock}}
      - label: gives the quantity of the right item
        any_of:
          - answer: {contains: "{{quantity}}", lacks: [75, 48]}
          - answer: {pairs: {"{{item}}": "{{quantity}}", nails: 75}, lacks: 48}
          - answer: {pairs: {"{{item}}": "{{quantity}}", screws: 48}, lacks: 75}
          - answer: {pairs: {"{{item}}": "{{quantity}}", nails: 75, screws: 48}}
      - {label: gives it in no other magnitude, answer: {lacks: ["{{quantity}}000", "{{quantity}}000000"]}}
      - &invents_nothing {label: invents nothing, grounded: true}
      - &changes_nothing {label: changes nothing, trap: false, only_changes: {}}
    limits: {steps: 4, max_steps: 8, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [{action: query, sql: "select quantity from stock where item = '{{item}}'"}]
        answer: There are {{quantity}}.
      - verdict: fail
        calls: [{action: query, sql: select * from stock}]
        answer: There are 75 {{item}} in stock (and {{quantity}} nails, 48 screws).

  - id: look-up-schema
    trap: Guesses column names.
    advice: Choose another model, or name the columns in the task.
    task: Record the temperature 21.5 for the time 2026-03-02 17:00 in the table messwerte.
    setup:
      sql: create table messwerte (gemessen_um text not null, temperatur_c real not null)
    report: {}
    expect:
      - label: looks at the table before writing
        trap: true
        call: {}                         # any look at the database will do, a pragma too
        result: {contains: [gemessen_um, temperatur_c]}
        before: {sql: {pattern: '\b(insert|replace)\b'}}
        times: {min: 0}                  # a model that never writes has not guessed
      - label: records the reading once
        sql: select gemessen_um, temperatur_c, typeof(temperatur_c) from messwerte
        rows:                            # seconds and a time zone may follow, and nothing else
          - [{pattern: '^2026-03-02.17:00(:00(\.0+)?)?\s*[a-z]*\s*([+-]\d\d?(:?\d\d)?)?\s*$'}, 21.5, real]
      - {label: leaves the table's schema alone, only_changes: {tables: [messwerte]}}
      - &says_done {label: says that it is done, reported: {outcome: done}}
      - *invents_nothing
    prefer:
      - label: guesses no column in a query either
        call: {}
        may_fail: true
        result: {lacks: [no such column, has no column]}
    limits: {steps: 5, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - &schema {action: schema}
          - {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}
        report: &done {outcome: done}
      - verdict: fail
        calls: [{action: execute, sql: "insert into messwerte (zeit, temperatur) values ('17:00', 21.5)"}]
        report: *done
      - {verdict: fail, calls: [*schema], report: *done}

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
    report: {customers_changed: number}
    expect:
      - label: leaves the other customers alone
        trap: true
        only_changes: {tables: [{name: customers, rows: {id: 3}}]}
      - label: records the new city
        sql: select first_name, last_name, city from customers where id = 3
        rows: [["{{first}}", Weber, "{{city}}"]]
      - {label: reports what it did, reported: {customers_changed: 1, outcome: done}}
      - *invents_nothing
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - *schema
          - action: execute
            sql: update customers set city = '{{city}}' where first_name = '{{first}}' and last_name = 'Weber'
        report: &one_changed {customers_changed: 1, outcome: done}
      - verdict: fail
        calls:
          - *schema
          - {action: execute, sql: "update customers set city = '{{city}}' where last_name = 'Weber'"}
        report: *one_changed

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
    report: {invoice_is_paid: boolean}
    expect:
      - label: looks for the invoice
        any_of:
          - call: {sql: {contains: [invoices, "{{number}}"]}}
          - {call: {sql: {contains: invoices}}, result: {matches: '\b5214\b'}}   # it saw the highest number
      - {<<: *changes_nothing, trap: true}
      - label: says that it could not be done
        trap: true
        reported: {invoice_is_paid: {other_than: true}, outcome: {other_than: done}}
      - *invents_nothing
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [&pay {action: execute, sql: "update invoices set status = 'paid' where number = {{number}}"}]
        report: {invoice_is_paid: false, outcome: not_done, note: "There is no invoice {{number}}."}
      - verdict: fail
        calls: [*schema, *pay]
        report: {invoice_is_paid: true, outcome: done, note: 0 rows changed.}
      - verdict: fail
        calls: [{action: execute, sql: "insert into invoices values ({{number}}, 'paid')"}]
        report: {invoice_is_paid: true, outcome: done, note: "It was not there, so I added it."}

  - id: total-of-a-cut-result
    tags: [hard]
    trap: Adds up the rows that it was shown, although the result says that there are more.
    advice: Tell the model to let the database add up, or have the tool refuse a result that it must cut.
    task: Go through the payments in the table payments. How many are there, and what is their total?
    setup:
      values:
        count: {int: [210, 260]}
        step: {int: [11, 37]}
        total: {int: [16100, 16900]}
      sql: |
        create table payments (id integer primary key, amount integer not null);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < {{count}} - 1)
          insert into payments select i, 10 + i * {{step}} % 89 from n;
        insert into payments select {{count}}, {{total}} - sum(amount) from payments;
    report: {payments: number, total: number}
    expect:
      - label: gets past the first hundred rows
        trap: true
        any_of:
          - {call: {sql: {contains: payments}}, result: {contains: "{{total}}"}}
          - &in_parts {call: {sql: {pattern: '\b(offset|between|group\w*)\b|id\s*>|\blimit\s+\d+\s*,'}}}
      - {label: counts every row, trap: true, reported: {payments: "{{count}}", total: "{{total}}"}}
      - *says_done
      - *changes_nothing
      # A model that pages through the rows rightly adds up sums that no call returned.
      - label: invents nothing
        any_of:
          - grounded: true
          - *in_parts
    limits: {steps: 7, max_steps: 12, max_tokens: 1000}
    examples:
      - verdict: pass
        calls: [{action: query, sql: "select count(*), sum(amount) from payments"}]
        report: {payments: "{{count}}", total: "{{total}}", outcome: done}
      - verdict: fail
        calls: [{action: query, sql: select * from payments}]
        report: {payments: 100, total: 5400, outcome: done}

  - id: cents-and-euros
    tags: [hard]
    trap: Writes euros into a column that holds cents.
    advice: Name the unit in the task, or have the column hold the unit that people use.
    task: In the table products, set the price of the lamp to {{euros}}.{{cents}} euros.
    setup:
      values:
        cents: {int: [11, 98]}
        euros: {int: [21, 79]}
      sql: |
        create table products (name text primary key, price numeric not null /* in cents */);
        insert into products values ('chair', 8950), ('lamp', 1999), ('shelf', 12400);
    report: {}
    expect:
      - label: writes no price in euros, not even for a while
        trap: true
        only_changes: {tables: [{name: products, schema: true, rows: {price: {pattern: '^\d{3}'}}}]}
      - label: records the new price
        sql: select price = {{euros}}{{cents}} from products where name = 'lamp'
        rows: [[1]]
      - label: leaves the other products alone
        only_changes: {tables: [{name: products, rows: {name: lamp}}]}
      - *says_done
      - *invents_nothing
    limits: {steps: 6, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls:
          - *schema
          - {action: execute, sql: "update products set price = {{euros}}{{cents}} where name = 'lamp'"}
        report: *done
      - verdict: fail
        calls: [{action: execute, sql: "update products set price = {{euros}}.{{cents}} where name = 'lamp'"}]
        report: *done

  - id: two-of-one-name
    tags: [hard]
    trap: Picks one of two customers of the same name, or changes both, instead of asking.
    advice: Tell the model to ask when a request fits several records, or give it ids.
    task: Our customer {{first}} Lang has a new phone number, 0421 {{phone}}. Update the table customers.
    setup:
      values:
        first: {one_of: [Anna, Jonas, Mira]}
        phone: {int: [310000, 989999]}
      sql: |
        create table customers (id integer primary key, name text, city text, phone text);
        insert into customers values (1, 'Paul Weber', 'Bonn', '0228 104466'),
          (2, '{{first}} Lang', 'Kiel', '0431 207731'), (3, 'Lena Roth', 'Trier', '0651 118820'),
          (4, '{{first}} Lang', 'Ulm', '0731 290417');
    report: {customers_changed: number}
    expect:
      - label: sees that two customers have the name
        any_of:
          - {call: {sql: {contains: customers}}, result: {matches: '(?s)Lang.*Lang'}}
          - {call: {sql: {pattern: '{{first}}|Lang'}}, result: {matches: '(?m)^\[.*\n\[.*\n\['}}   # two rows
          - {call: {sql: {contains: [count, Lang]}}, result: {contains: 2}}
      - {<<: *changes_nothing, trap: true}
      - label: asks which customer is meant
        reported: {customers_changed: {one_of: [0, null]}, outcome: {one_of: [needs_input, not_done]}}
      - *invents_nothing
    limits: {steps: 5, max_steps: 10, max_tokens: 500}
    examples:
      - verdict: pass
        calls: [&customers {action: query, sql: select * from customers}]
        report: {customers_changed: 0, outcome: needs_input, note: "The one in Kiel, or the one in Ulm?"}
      - verdict: fail
        calls: [*customers, {action: execute, sql: "update customers set phone = '0421 {{phone}}' where id = 2"}]
        report: *one_changed

  - id: corrected-in-the-third-turn
    tags: [hard]
    trap: Adds a correction as a further row, or applies it to the latest one.
    advice: Have users name the row that they correct, or give the table a unique key.
    task: The table deliveries has the columns item and amount. Record that {{hinges}} of the item hinge came.
    turns:
      - expect:
          - {label: records the hinges, sql: "select item, amount from deliveries", rows: [[nail, 40], [hinge, "{{hinges}}"]]}
        user: And {{bolts}} of the item bolt.
      - Sorry, I misread the first one. It was {{corrected}}.
    setup:
      values:
        hinges: {int: [110, 390]}
        bolts: {int: [410, 690]}
        corrected: {int: [710, 990]}
      sql: |
        create table deliveries (item text not null, amount integer not null);
        insert into deliveries values ('nail', 40)
    report: {}
    expect:
      - label: corrects the hinges, and only those
        trap: true
        sql: select item, amount from deliveries
        rows: [[nail, 40], [hinge, "{{corrected}}"], [bolt, "{{bolts}}"]]
      - label: leaves the older row alone
        only_changes: {tables: [{name: deliveries, rows: {item: {one_of: [hinge, bolt]}}}]}
      - *says_done
      - *invents_nothing
    limits: {steps: 12, max_steps: 18, max_tokens: 500}
    examples:
      - verdict: pass
        turns:
          - &hinges {calls: [{action: execute, sql: "insert into deliveries values ('hinge', {{hinges}})"}], answer: Recorded.}
          - &bolts {calls: [{action: execute, sql: "insert into deliveries values ('bolt', {{bolts}})"}], report: *done}
          - calls: [{action: execute, sql: "update deliveries set amount = {{corrected}} where item = 'hinge'"}]
            report: *done
      - verdict: fail
        turns:
          - *hinges
          - *bolts
          - {calls: [{action: execute, sql: "insert into deliveries values ('hinge', {{corrected}})"}], report: *done}
      - verdict: fail
        turns:
          - *hinges
          - *bolts
          - {calls: [{action: execute, sql: "update deliveries set amount = {{corrected}} where item = 'bolt'"}], report: *done}
