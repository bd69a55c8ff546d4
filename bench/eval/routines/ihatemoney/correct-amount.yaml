format: 1
description: Change the amount of a bill
window: chromium
params:
  - {name: bill, description: what the bill was for}
  - {name: amount, description: the right amount}
steps:
  - {action: click, target: {text: edit, type: link, near: "{{bill}}"}, expect: {text: Edit this bill}}
  - {action: type, target: {text: "How much?", type: textbox}, text: "{{amount}}"}
  - {action: click, target: {text: Submit, type: button}, expect: {text: The bill has been modified}}
