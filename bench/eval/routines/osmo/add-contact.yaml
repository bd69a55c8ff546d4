format: 1
description: Add a person to the address book
window: osmo
params: [first_name, last_name, {name: address, description: the street and number}]
steps:
  - {action: select, value: Contacts}
  - {action: click, target: {text: New contact}, expect: {window: Add contact}}
  - {action: type, target: {text: First name, type: textbox}, text: "{{first_name}}"}
  - {action: type, target: {text: Last name, type: textbox}, text: "{{last_name}}"}
  - {action: type, target: {text: Address, type: textbox}, text: "{{address}}"}
  - {action: click, target: {text: OK}, expect: {gone: Add contact}}
