format: 1
description: 空闲一段时间后停止做种
window: Transmission
params: [分钟]
steps:
  - {action: select, value: 编辑 > 首选项}
  - {action: select, value: 做种}
  - {action: select, target: {type: checkbox, nth: 2}, value: "true"}
  - {action: type, target: {type: textbox, nth: 2}, text: "{{分钟}}"}
  - {action: key, keys: [tab]}
  - {action: click, target: {text: 关闭, type: button}}
