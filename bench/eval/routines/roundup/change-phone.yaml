format: 1
description: Change a user's phone number
window: Roundup
params:
  - {name: login, description: the user's login name}
  - {name: phone, description: the new number}
steps:
  - {action: click, target: {text: User List, type: link}, expect: {window: User listing}}
  - {action: click, target: {text: "{{login}}", type: link}, expect: {window: "{{login}}"}}
  - {action: type, target: {text: Phone, type: textbox}, text: "{{phone}}"}
  - {action: click, target: {text: Submit Changes}, expect: {text: edited ok}}
