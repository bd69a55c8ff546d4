format: 1
description: 达到分享率后停止做种
window: Transmission
params: [分享率]
steps:
  - {action: select, value: 编辑 > 首选项}
  - {action: select, value: 做种}
  - {action: select, target: {type: checkbox, nth: 1}, value: "true"}
  - {action: type, target: {type: textbox, nth: 1}, text: "{{分享率}}"}
  - {action: key, keys: [tab]}
  - {action: click, target: {text: 关闭, type: button}}
