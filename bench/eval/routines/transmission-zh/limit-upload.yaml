format: 1
description: 限制上传速度
window: Transmission
params:
  - {name: 速度, description: 每秒多少 kB}
steps:
  - {action: select, value: 编辑 > 首选项}
  - {action: select, target: {text: "上传(kB/s)", type: checkbox}, value: "true"}
  - {action: type, target: {type: textbox, nth: 1}, text: "{{速度}}"}
  - {action: key, keys: [tab]}
  - {action: click, target: {text: 关闭, type: button}}
