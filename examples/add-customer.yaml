# yaml-language-server: $schema=routine.schema.json
# One customer a row, in the practice program that `make demo-queue` starts on each desktop.
format: 1
name: add-customer
window: 客户管理
params: [name]
key: name
steps:
  - {action: type, target: 客户名称, text: "{{name}}"}
  - {action: click, target: 保存, expect: {text: "已保存 {{name}}"}}
