format: 1
description: Add a task to the to-do list
window: osmo
params:
  - {name: summary, description: what is to be done}
  - {name: priority, description: "Low, Medium or High", default: Medium}
steps:
  - {action: select, value: Tasks}
  - {action: click, target: {text: New task}, expect: {window: Add task}}
  - {action: type, target: {text: Summary, type: textbox}, text: "{{summary}}"}
  - {action: select, target: {text: Priority, type: combobox}, value: "{{priority}}"}
  - {action: click, target: {text: OK}, expect: {gone: Add task}}
