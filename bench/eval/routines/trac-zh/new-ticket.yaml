format: 1
description: 新建一张任务单
window: chromium
params:
  - {name: 概述, description: 一句话说明问题}
  - {name: 优先级, description: blocker、critical、major、minor 或 trivial, default: major}
steps:
  - {action: click, target: {text: 新建任务单, type: link}, expect: {window: 新建任务单}}
  - {action: type, target: {text: 概述, type: textbox}, text: "{{概述}}"}
  - {action: select, target: {text: 优先级, type: combobox}, value: "{{优先级}}"}
  - {action: click, target: {text: 创建新任务单, type: button}, expect: {window: "{{概述}}"}}
