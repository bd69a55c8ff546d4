format: 1
description: Add a component that tickets can be filed under
window: chromium
params:
  - {name: name, description: what the component is called}
  - {name: owner, description: the login of the person in charge}
steps:
  - {action: click, target: {text: ADMIN, type: link}, expect: {text: Default handler}}
  - {action: click, target: {text: Components, type: link}, expect: {window: Components}}
  - {action: type, target: {text: Name, type: textbox}, text: "{{name}}"}
  - {action: type, target: {text: Owner, type: textbox}, text: "{{owner}}"}
  - {action: click, target: {text: Add, type: button}, expect: {text: has been added}}
