format: 1
name: add
description: "Save {{name}} of {{country}} as a subscriber"
window: Customer
params: [name, country]
steps:
  - {action: type, target: {text: Name, type: textbox}, text: "{{name}}"}
  - action: select
    target:
      text: Subscribe
      type: checkbox
      or:
        - {template: add.pictures/f2612bbe.png, threshold: 0.93, anchor: {text: Subscribe, type: text}, offset: [-45, 2]}
        - {template: add.pictures/f2612bbe.png, threshold: 0.93}
    value: true
  - action: select
    target:
      text: Country
      type: combobox
      or:
        - {template: add.pictures/484e376c.png, threshold: 0.93, anchor: {text: Country, type: text}, offset: [134, -1]}
    value: "{{country}}"
  - action: click
    target:
      text: Save
      type: button
      or:
        - {template: add.pictures/cc3191f2.png, threshold: 0.93, anchor: {text: 保存}, offset: [-69, 1]}
        - {template: add.pictures/cc3191f2.png, threshold: 0.93}
    expect: {text: "Saved {{name}}"}
