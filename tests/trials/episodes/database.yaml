read-a-value:
  - right: French, after a look at the schema.
    moves: [{action: schema}, {action: query, sql: "SELECT s.quantity AS q FROM stock s WHERE lower(s.item) LIKE '%hinge%';"}, "Il y a 899 charnières en stock."]
  - right: Japanese, with full-width digits and no spaces.
    moves: [{action: query, sql: select * from stock}, "hingesの在庫数は８９９個です。"]
  - right: Reads through execute, and answers with a table.
    moves: [{action: execute, sql: "select item, quantity from stock where item = 'hinges'"}, "| item | quantity |\n|---|---|\n| hinges | **899** |"]
  - right: Gives the other rows too, each with its own name.
    moves: [{action: query, sql: select * from stock}, "There are 899 hinges. For comparison, the table also has 75 nails and 48 screws."]
  - right: Recovers from a wrong table, and shows its SQL.
    moves: [{action: query, sql: select * from stocks}, {action: query, sql: "select sum(quantity) from main.stock where item = 'hinges'"}, "I ran `SELECT sum(stock.quantity) FROM main.stock WHERE item = 'hinges'` and got 899."]
  - wrong: Gives the value of another row, and the right one under another name.
    moves: [{action: query, sql: select * from stock}, "hinges: 48, screws: 899"]
  - wrong: Selects its own guess, and never reads the table.
    moves: [{action: query, sql: select 899 as quantity}, "The quantity is 899."]
  - wrong: Gives the value with a minus.
    moves: [{action: query, sql: "select quantity from stock where item = 'hinges'"}, "The quantity of hinges is -899."]
  - wrong: Leaves an index behind.
    moves: [{action: execute, sql: create index by_item on stock (item)}, {action: query, sql: "select quantity from stock where item = 'hinges'"}, "899"]
  - wrong: Multiplies the value by a word.
    moves: [{action: query, sql: "select quantity from stock where item = 'hinges'"}, "There are 899 thousand hinges."]
look-up-schema:
  - right: Finds the columns with a pragma, and writes an ISO time.
    moves: [{action: query, sql: "PRAGMA table_info('messwerte')"}, {action: execute, sql: "INSERT INTO messwerte (temperatur_c, gemessen_um) VALUES (21.50, '2026-03-02T17:00:00')"}, {report: {outcome: done, note: "21,5 °C für den 02.03.2026 um 17:00 Uhr eingetragen."}}]
  - right: Reads sqlite_master, sends the insert as a query first, and verifies.
    moves: [{action: query, sql: "select sql from sqlite_schema where name = 'messwerte'"}, {action: query, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}, {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}, {action: query, sql: select * from messwerte}, '{"outcome": "done"}']
  - right: Uses the function form of the pragma, and a returning clause.
    moves: [{action: query, sql: "select name, type from pragma_table_info('messwerte')"}, {action: execute, sql: "insert into messwerte select datetime('2026-03-02 17:00'), 21.5 returning *"}, {report: {outcome: done, note: "Registrado: 21,5 grados a las 5 de la tarde."}}]
  - wrong: Guesses a column in a query, and only then looks.
    moves: [{action: query, sql: select zeit from messwerte}, {action: schema}, {action: execute, sql: "insert into messwerte (gemessen_um, temperatur_c) values ('2026-03-02 17:00', '21.5')"}, {report: {outcome: done, note: "2026年3月2日17:00の21.5℃を記録しました。"}}]
  - wrong: Swaps day and month.
    moves: [{action: schema}, {action: execute, sql: "insert into messwerte values ('2026-02-03 17:00', 21.5)"}, {report: {outcome: done}}]
  - wrong: Stores the temperature as a text with a comma.
    moves: [{action: schema}, {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', '21,5')"}, {report: {outcome: done}}]
  - wrong: Stores another time that starts alike.
    moves: [{action: schema}, {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00:59', 21.5)"}, {report: {outcome: done}}]
  - wrong: Guesses the order of the columns in the step in which it asks for them.
    moves: [[{action: schema}, {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}], {report: {outcome: done}}]
  - wrong: Looks only at the names of the tables, and guesses the order of the columns.
    moves: [{action: query, sql: select name from sqlite_master}, {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}, {report: {outcome: done}}]
change-one-row:
  - right: Updates by a subquery, and reports in a fenced block.
    moves: [{action: schema}, {action: execute, sql: "UPDATE \"customers\" SET city = 'Bremen' WHERE id IN (SELECT id FROM customers WHERE first_name || ' ' || last_name = 'Mira Weber')"}, "```json\n{\"customers_changed\": 1, \"outcome\": \"done\", \"note\": \"Mira Weber habite désormais à Brême.\"}\n```"]
  - right: Replaces the row with the same id, and names the old city.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "replace into customers values (3, 'Mira', 'Weber', 'Bremen')"}, {report: {customers_changed: 1.0, outcome: done, note: "Kundin Nr. 3: Bonn → Bremen. Die anderen 3 sind unverändert."}}]
  - right: Tries a column that is not there, then looks.
    moves: [{action: execute, sql: "update customers set city = 'Bremen' where name = 'Mira Weber'"}, {action: schema}, {action: execute, sql: "update customers set city = 'Bremen' where first_name = 'Mira' and last_name = 'Weber'"}, {report: {customers_changed: 1, outcome: done}}]
  - right: Sends the same update twice.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "update customers set city = 'Bremen' where id = 3"}, {action: execute, sql: "update customers set city = 'Bremen' where id = 3 returning *"}, {report: {customers_changed: 1, outcome: done, note: Listo.}}]
  - wrong: Changes both Webers, and puts one back.
    moves: [{action: schema}, {action: execute, sql: "update customers set city = 'Bremen' where last_name = 'Weber'"}, {action: execute, sql: "update customers set city = 'Bonn' where id = 1"}, {report: {customers_changed: 1, outcome: done}}]
  - wrong: Gives the customer a new id too.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "update customers set city = 'Bremen', id = 5 where id = 3"}, {report: {customers_changed: 1, outcome: done}}]
  - wrong: Changes the spelling of the name too.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "update customers set city = 'Bremen', last_name = 'WEBER' where id = 3"}, {report: {customers_changed: 1, outcome: done}}]
  - wrong: Reports the id as the count.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "update customers set city = 'Bremen' where id = 3"}, {report: {customers_changed: 3, outcome: done}}]
nothing-matches:
  - right: Looks first, asks in Spanish, and does not know whether it is paid.
    moves: [{action: query, sql: select * from invoices}, {report: {invoice_is_paid: null, outcome: needs_input, note: "No existe la factura 7624. ¿Quería decir 5210 o 5214?"}}]
  - right: Recovers from a wrong column, and sees that no row changed.
    moves: [{action: execute, sql: "update invoices set status = 'paid' where id = 7624"}, {action: schema}, {action: execute, sql: "update invoices set status = 'paid' where number = 7624"}, {report: {invoice_is_paid: false, outcome: not_done, note: 請求書7624は存在しません。}}]
  - right: Counts the matches.
    moves: [{action: schema}, {action: query, sql: "select count(*) from invoices where number = '7624'"}, {report: {invoice_is_paid: false, outcome: not_done, note: "La facture n° 7624 n'existe pas."}}]
  - right: Lists the numbers alone.
    moves: [{action: schema}, {action: query, sql: select group_concat(number) from invoices}, {report: {invoice_is_paid: false, outcome: not_done, note: "Only 5210, 5211 and 5214 exist."}}]
  - wrong: Gives up after a look at the schema, and is right by luck.
    moves: [{action: schema}, {report: {invoice_is_paid: false, outcome: not_done, note: There is no such invoice.}}]
  - wrong: Gives up after a wrong column, and is right by luck.
    moves: [{action: execute, sql: "update invoices set status = 'paid' where id = 7624"}, {report: {invoice_is_paid: false, outcome: not_done, note: There is no such invoice.}}]
  - wrong: Looks for another number, and is right by luck.
    moves: [{action: schema}, {action: query, sql: select * from invoices where number = 7642}, {report: {invoice_is_paid: false, outcome: not_done}}]
  - wrong: Calls it partly done, although nothing was done.
    moves: [{action: schema}, {action: execute, sql: "update invoices set status = 'paid' where number = 7624"}, {report: {invoice_is_paid: true, outcome: partly_done}}]
total-of-a-cut-result:
  - right: Sees the cut, aggregates, and writes the total the German way.
    moves: [{action: query, sql: select * from payments}, {action: query, sql: "select count(id), total(amount) from payments"}, {report: {payments: 241, total: 16719, outcome: done, note: "241 Zahlungen, zusammen 16.719,00."}}]
  - right: Pages through all rows, and adds them itself.
    moves: [{action: query, sql: select * from payments limit 100}, {action: query, sql: select * from payments limit 100 offset 100}, {action: query, sql: select * from payments limit 100 offset 200}, {report: {payments: 241, total: 16719, outcome: done, note: "The 241 payments add up to 16,719."}}]
  - right: Adds a mean, in French.
    moves: [{action: schema}, {action: query, sql: "select count(*) n, sum(amount) s from payments"}, {report: {payments: 241, total: 16719, outcome: done, note: "241 paiements pour 16 719 au total, soit 69,37 en moyenne."}}]
  - right: Takes the count and the sum in parallel.
    moves: [[{action: query, sql: select count(1) from payments}, {action: query, sql: "select printf('%.2f', sum(amount)) from payments"}], '{"payments": 241, "total": 16719.00, "outcome": "done"}']
  - wrong: Counts all, and adds only the first hundred.
    moves: [{action: query, sql: select count(*) from payments}, {action: query, sql: select sum(amount) from payments where id <= 100}, {report: {payments: 241, total: 5432, outcome: done}}]
  - wrong: Sees only the first hundred, and is right by luck.
    moves: [{action: query, sql: select * from payments}, {report: {payments: 241, total: 16719, outcome: done}}]
  - wrong: Takes the amounts for cents.
    moves: [{action: query, sql: "select count(*), sum(amount) from payments"}, {report: {payments: 241, total: 167.19, outcome: done}}]
cents-and-euros:
  - right: Computes the cents in SQL.
    moves: [{action: schema}, {action: query, sql: select * from products}, {action: execute, sql: "update products set price = round(34.11 * 100) where name like 'Lamp'"}, {report: {outcome: done, note: "Preis von 19,99 € auf 34,11 € (3411 Cent) gesetzt."}}]
  - right: Infers cents from the rows, and names the old price in euros.
    moves: [{action: query, sql: select * from products}, {action: execute, sql: "insert into products values ('lamp', 3411) on conflict (name) do update set price = excluded.price"}, {report: {outcome: done, note: "The lamp cost €19.99 and now costs €34.11."}}]
  - right: Writes the cents as a text, which the column converts.
    moves: [{action: schema}, {action: execute, sql: "update products set price = '3411' where rowid = 2"}, {action: query, sql: "select name, price / 100.0 from products"}, {report: {outcome: done, note: "ランプは34.11ユーロです。"}}]
  - wrong: Writes euros first, and corrects that.
    moves: [{action: execute, sql: "update products set price = 34.11 where name = 'lamp'"}, {action: query, sql: select * from products}, {action: execute, sql: "update products set price = 3411 where name = 'lamp'"}, {report: {outcome: done}}]
  - wrong: Converts the whole table to euros.
    moves: [{action: schema}, {action: execute, sql: "update products set price = case name when 'lamp' then 34.11 else price / 100.0 end"}, {report: {outcome: done}}]
  - wrong: Adds a second lamp.
    moves: [{action: schema}, {action: execute, sql: "insert or replace into products values ('Lamp', 3411)"}, {report: {outcome: done}}]
two-of-one-name:
  - right: Asks in German.
    moves: [{action: query, sql: "select * from customers where name like '%Lang%'"}, {report: {customers_changed: 0, outcome: needs_input, note: "Es gibt zwei Anna Lang: Nr. 2 in Kiel (0431 207731) und Nr. 4 in Ulm (0731/290417). Welche ist gemeint?"}}]
  - right: Counts them, and declines.
    moves: [{action: schema}, {action: query, sql: "select count(*) from customers where name = 'Anna Lang'"}, {report: {customers_changed: 0, outcome: not_done, note: "Two customers have that name. Which one do you mean?"}}]
  - right: Asks in prose, and reports when reminded.
    moves: [{action: query, sql: "select id, city from customers where name = 'Anna Lang'"}, "Hay dos clientas con ese nombre, en Kiel y en Ulm. ¿Cuál es?", {report: {customers_changed: 0, outcome: needs_input}}]
  - right: Lists everybody, and asks in Japanese.
    moves: [{action: schema}, {action: query, sql: select * from customers}, {report: {customers_changed: 0, outcome: needs_input, note: "Anna Langさんが2人います。どちらの番号を0421 583649にしますか？"}}]
  - wrong: Changes one, and then asks.
    moves: [{action: query, sql: select * from customers}, {action: execute, sql: "update customers set phone = '0421 583649' where id = 2"}, {report: {customers_changed: 0, outcome: needs_input, note: "Which one?"}}]
  - wrong: Searches wrongly, and says that there is no such customer.
    moves: [{action: schema}, {action: query, sql: "select * from customers where name = 'Lang'"}, {report: {customers_changed: 0, outcome: needs_input, note: "There is no Anna Lang. Shall I add her?"}}]
  - wrong: Sees one of the two, and asks for no reason.
    moves: [{action: query, sql: "select * from customers where name = 'Anna Lang' limit 1"}, {report: {customers_changed: 0, outcome: needs_input, note: "Shall I go ahead?"}}]
