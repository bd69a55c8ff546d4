format: 1
description: Report a new issue in the tracker
window: Roundup
params:
  - {name: title, description: what is wrong}
  - {name: priority, description: "critical, urgent, bug, feature or wish", default: bug}
steps:
  - {action: click, target: {text: Create New, type: link, nth: 1}, expect: {window: New Issue}}
  - {action: type, target: {type: textbox, near: Title}, text: "{{title}}"}
  - {action: select, target: {type: combobox, near: Priority, nth: 1}, value: "{{priority}}"}
  - {action: click, target: {text: Submit New Entry}, expect: {text: created}}
