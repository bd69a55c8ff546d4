format: 1
description: 保存一个 VNC 连接
window: remmina
params: [名称, {name: 服务器, description: 主机名或地址}]
steps:
  - {action: click, target: {text: 新建, type: button}}
  - {action: type, target: {text: 名称, type: textbox}, text: "{{名称}}"}
  - {action: select, target: {text: RDP, type: combobox}, value: Remmina VNC 插件}
  - {action: type, target: {text: 服务器}, text: "{{服务器}}"}
  - {action: click, target: {text: 保存, type: button}, expect: {gone: 保存并连接}}
