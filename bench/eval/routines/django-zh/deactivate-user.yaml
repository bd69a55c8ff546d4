format: 1
description: 停用某个用户的账号
window: Django
params:
  - {name: 用户名, description: 登录用的账号}
steps:
  - {action: click, target: {text: 用户, type: link}, expect: {window: 来修改}}
  - {action: click, target: {text: "{{用户名}}", type: link}, expect: {window: "{{用户名}}"}}
  - {action: select, target: {text: 有效, type: checkbox}, value: "false"}
  - {action: click, target: {text: 保存, type: button}, expect: {window: 来修改}}
