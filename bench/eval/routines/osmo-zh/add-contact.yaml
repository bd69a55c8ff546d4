format: 1
description: 把一个人加进通讯录
window: osmo
params: [姓, 名, {name: 分组, description: 客户或供应商}]
steps:
  - {action: select, value: 联系人}
  - {action: click, target: {text: 新建联系人}, expect: {window: 添加联系人}}
  - {action: select, target: {text: 组, type: combobox}, value: "{{分组}}"}
  - {action: type, target: {text: 名, type: textbox}, text: "{{名}}"}
  - {action: type, target: {text: 姓, type: textbox}, text: "{{姓}}"}
  - {action: click, target: {text: OK}, expect: {gone: 添加联系人}}
