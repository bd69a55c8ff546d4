format: 1
description: 记一笔由所有人平摊的帐单
window: chromium
params: [什么, 谁付的钱, 多少]
steps:
  - {action: click, target: {text: 添加新帐单, type: link}, expect: {text: 更多选项}}
  - {action: type, target: {text: 什么？, type: textbox}, text: "{{什么}}"}
  - {action: select, target: {text: 谁付的钱？, type: combobox}, value: "{{谁付的钱}}"}
  - {action: type, target: {text: 多少？, type: textbox}, text: "{{多少}}"}
  - {action: click, target: {text: 确定, type: button}, expect: {text: 帐单已添加}}
