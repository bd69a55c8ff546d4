# yaml-language-server: $schema=routine.schema.json
format: 1
description: Start the customer file unless it is open, and sign in unless that is done
window: 客户档案
app: accounts.exe
params: [user, {name: program, default: accounts.exe}]
steps:
  - if: {not: {window: 客户档案}}
    then: [{action: launch, app: "{{program}}", expect: {window: 客户档案}, timeout: 60}]
  - if: {text: 请先登录}
    then:
      - {action: type, target: 操作员, text: "{{user}}"}
      - {action: click, target: {text: 登录, type: button}, expect: {text: "欢迎 {{user}}"}}
    else: [{action: wait, expect: {window: 客户档案}}]
