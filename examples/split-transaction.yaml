# yaml-language-server: $schema=routine.schema.json
format: 1
description: Enter a receipt with its lines into HomeBank, as one split transaction
window: Current account
app: homebank
params: [receipt, {name: amount, format: "0.00"}]
group: receipt
steps:
  - {action: select, value: Transaction > Add, expect: {window: Add transaction}}
  - {action: type, target: {text: Memo, type: textbox}, text: "{{receipt}}"}
  - {action: click, target: {text: Transaction splits, type: button}, expect: {window: Transaction splits}}
  - for_each: rows
    as: line
    steps:
      - {action: type, target: {text: Memo, type: textbox}, text: "{{line.item}}"}
      - {action: type, target: {text: Amount, type: textbox}, text: "{{line.amount}}"}
      - {action: click, target: {text: Add, type: button}, expect: {text: "{{line.item}}"}}
  - {action: click, target: {text: OK, type: button}, commits: false, expect: {gone: Sum of splits}}
  - {action: click, target: {text: Add, type: button}, expect: {text: "{{receipt}}"}}
  - {action: click, target: {text: Close, type: button}, optional: true}
