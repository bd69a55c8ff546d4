format: 1
description: Change the address that mail is sent from
window: sylpheed
params: [mail_address]
steps:
  - {action: select, value: Configuration > Preferences for current account, expect: {window: Account preferences}}
  - {action: type, target: {text: Mail address, type: textbox}, text: "{{mail_address}}"}
  - {action: click, target: {text: OK, type: button}, expect: {gone: Account preferences}}
