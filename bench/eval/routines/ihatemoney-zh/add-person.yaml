format: 1
description: 添加一位成员
window: chromium
params: [姓名]
steps:
  - {action: type, target: {type: textbox}, text: "{{姓名}}"}
  - {action: click, target: {text: 添加, type: button}, expect: {text: "已添加{{姓名}}"}}
