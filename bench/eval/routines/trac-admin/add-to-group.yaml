format: 1
description: Put a user in a permission group
window: chromium
params:
  - {name: user, description: the login name}
  - group
steps:
  - {action: click, target: {text: Permissions, type: link}, expect: {window: Permissions}}
  - {action: type, target: {text: Subject, type: textbox, nth: 3}, text: "{{user}}"}
  - {action: type, target: {text: Group, type: textbox}, text: "{{group}}"}
  - {action: click, target: {text: Add, type: button, nth: 3}, expect: {text: "{{user}} has been added"}}
