format: 1
description: 使用自动代理配置脚本
window: Internet 设置
params: [地址]
steps:
  - {action: select, value: 连接}
  - {action: select, target: {text: 使用自动代理服务器配置 (PAC) 脚本, type: checkbox}, value: "true"}
  - {action: type, target: {text: 地址, type: textbox, nth: 1}, text: "{{地址}}"}
  - {action: click, target: {text: 确定, type: button}, expect: {gone: Internet 设置}}
