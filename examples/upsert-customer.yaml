# yaml-language-server: $schema=routine.schema.json
format: 1
description: Update a customer, or create one that is not there
window: 客户档案
app: accounts.exe
params: [code, name, limit, {name: program, default: accounts.exe}]
key: code
setup:
  - {run: sign-in, with: {user: clerk, program: "{{program}}"}}
popups:
  - {when: {text: 库存偏高}, steps: [{action: click, target: 知道了}]}
steps:
  - {action: type, target: 编号, text: "{{code}}"}
  - {action: click, target: 查找, expect: {matches: "(找到|没有) *{{code}}"}}
  - if: {text: "没有 {{code}}"}
    then: [{action: click, target: 新增}]
    else: [{action: click, target: 修改}]
  - {action: type, target: 名称, text: "{{name}}"}
  - {action: type, target: 额度, text: "{{limit}}"}
  - {action: type, target: 日期, text: "{{today:YYYY-MM-DD}}"}
  - action: click
    target: 保存
    expect: {text: "已保存 {{code}}"}
    rejected: {window: 错误}
recover:
  - {action: click, target: 确定, optional: true}
