format: 1
description: Raise a new ticket
window: chromium
params:
  - {name: summary, description: what is wrong}
steps:
  - {action: click, target: {text: NEW TICKET, type: link}, expect: {window: New Ticket}}
  - {action: type, target: {text: Summary, type: textbox}, text: "{{summary}}"}
  - {action: click, target: {text: Create ticket, type: button}, expect: {window: "{{summary}}"}}
