format: 1
description: Change the account's mail servers
window: sylpheed
params: [server_for_receiving, smtp_server]
steps:
  - {action: select, value: Configuration > Preferences for current account, expect: {window: Account preferences}}
  - {action: type, target: {text: Server for receiving, type: textbox}, text: "{{server_for_receiving}}"}
  - {action: type, target: {text: SMTP server (send), type: textbox}, text: "{{smtp_server}}"}
  - {action: click, target: {text: OK, type: button}, expect: {gone: Account preferences}}
