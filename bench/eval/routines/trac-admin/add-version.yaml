format: 1
description: Add a version that tickets can refer to
window: chromium
params: [name]
steps:
  - {action: click, target: {text: Versions, type: link}, expect: {window: Versions}}
  - {action: type, target: {text: Name, type: textbox}, text: "{{name}}"}
  - {action: click, target: {text: Add, type: button}, expect: {text: has been added}}
