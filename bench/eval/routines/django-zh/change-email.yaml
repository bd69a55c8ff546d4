format: 1
description: 修改某个用户的电子邮件地址
window: Django
params:
  - {name: 用户名, description: 登录用的账号}
  - {name: 邮箱, description: 新的电子邮件地址}
steps:
  - {action: click, target: {text: 用户, type: link}, expect: {window: 来修改}}
  - {action: click, target: {text: "{{用户名}}", type: link}, expect: {window: "{{用户名}}"}}
  - {action: type, target: {text: 电子邮件地址, type: textbox}, text: "{{邮箱}}"}
  - {action: click, target: {text: 保存, type: button}, expect: {window: 来修改}}
