format: 1
description: Send visitors from an old path of a site to a new one
window: Django
params:
  - {name: site, description: the site's domain name}
  - {name: old_path, description: the path that visitors ask for}
  - {name: new_path, description: the path that they are sent to}
steps:
  - {action: click, target: {text: Add, type: link, near: Redirects}, expect: {window: Add redirect}}
  - {action: click, target: {text: "{{site}}", type: radio}}
  - {action: type, target: {text: Redirect from}, text: "{{old_path}}"}
  - {action: type, target: {text: Redirect to}, text: "{{new_path}}"}
  - {action: click, target: {text: Save, type: button}, expect: {text: was added successfully}}
