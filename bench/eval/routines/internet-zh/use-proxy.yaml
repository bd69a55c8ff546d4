format: 1
description: 使用固定的代理服务器
window: Internet 设置
params: [地址, 端口]
steps:
  - {action: select, value: 连接}
  - {action: select, target: {text: 使用代理服务器, type: checkbox}, value: "true"}
  - {action: type, target: {text: 地址, type: textbox, nth: 2}, text: "{{地址}}"}
  - {action: type, target: {text: 端口, type: textbox}, text: "{{端口}}"}
  - {action: click, target: {text: 确定, type: button}, expect: {gone: Internet 设置}}
