format: 1
description: Add a milestone to the roadmap
window: chromium
params:
  - {name: name, description: what the milestone is called}
steps:
  - {action: click, target: {text: ADMIN, type: link}, expect: {text: Default handler}}
  - {action: click, target: {text: Milestones, type: link}, expect: {window: Milestones}}
  - {action: type, target: {text: Name, type: textbox}, text: "{{name}}"}
  - {action: click, target: {text: Add, type: button}, expect: {text: has been added}}
