format: 1
description: 添加一条待办任务
window: osmo
params:
  - {name: 事项, description: 要做的事}
  - {name: 优先级, description: 低、中或高, default: 中}
steps:
  - {action: select, value: 任务}
  - {action: click, target: {text: 新任务}, expect: {window: 添加任务}}
  - {action: type, target: {text: 摘要, type: textbox}, text: "{{事项}}"}
  - {action: select, target: {text: 优先顺序, type: combobox}, value: "{{优先级}}"}
  - {action: click, target: {text: OK}, expect: {gone: 添加任务}}
