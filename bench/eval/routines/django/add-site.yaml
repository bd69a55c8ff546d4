format: 1
description: Register a web site in the admin
window: Django
params:
  - {name: domain, description: the site's domain name}
  - {name: title, description: the name that is shown for it}
steps:
  - {action: click, target: {text: Add, type: link, near: Sites}, expect: {window: Add site}}
  - {action: type, target: {text: Domain name}, text: "{{domain}}"}
  - {action: type, target: {text: Display name}, text: "{{title}}"}
  - {action: click, target: {text: Save, type: button}, expect: {text: was added successfully}}
