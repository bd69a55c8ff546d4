format: 1
description: Create a group of users
window: Django
params: [name]
steps:
  - {action: click, target: {text: Add, type: link, near: Groups}, expect: {window: Add group}}
  - {action: type, target: {text: Name, type: textbox}, text: "{{name}}"}
  - {action: click, target: {text: Save, type: button}, expect: {text: was added successfully}}
