format: 1
description: Add a bill that everyone shares
window: chromium
params: [what, who_paid, how_much]
steps:
  - {action: click, target: {text: Add a new bill, type: link}, expect: {text: More options}}
  - {action: type, target: {text: "What?", type: textbox}, text: "{{what}}"}
  - {action: select, target: {text: "Who paid?", type: combobox}, value: "{{who_paid}}"}
  - {action: type, target: {text: "How much?", type: textbox}, text: "{{how_much}}"}
  - {action: click, target: {text: Submit, type: button}, expect: {text: The bill has been added}}
