format: 1
description: 给任务单增加一种优先级
window: chromium
params:
  - {name: 名称, description: 新优先级的名称}
steps:
  - {action: click, target: {text: 管理, type: link}, expect: {window: 管理}}
  - {action: click, target: {text: 优先级, type: link}, expect: {window: 优先级}}
  - {action: type, target: {text: 名称, type: textbox}, text: "{{名称}}"}
  - {action: click, target: {text: 增加, type: button}}
