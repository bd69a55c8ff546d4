format: 1
description: Create a keyword for tagging issues
window: Roundup
params: [keyword]
steps:
  - {action: click, target: {text: Create New, type: link, nth: 2}, expect: {window: Keyword}}
  - {action: type, target: {type: textbox, near: Keyword}, text: "{{keyword}}"}
  - {action: click, target: {text: Submit New Entry}, expect: {text: created}}
