# yaml-language-server: $schema=routine.schema.json
format: 1
description: Rename a site in Django's admin, or add one that is not there
window: Django site admin
params: [domain, title]
key: domain
steps:
  - {action: click, target: {text: Sites, type: link, nth: 2}, expect: {window: Select site to change}}
  - {action: type, target: {text: Search, type: textbox}, text: "{{domain}}"}
  - {action: click, target: {text: Search, type: button}, expect: {matches: '\d+ results?'}}
  - if: {enabled: {text: "{{domain}}", type: link}}
    then: [{action: click, target: {text: "{{domain}}", type: link}, expect: {window: Change site}}]
    else:
      - {action: click, target: {text: Add site, type: link}, expect: {window: Add site}}
      - {action: type, target: {text: Domain name, type: textbox}, text: "{{domain}}"}
  - {action: type, target: {text: Display name, type: textbox}, text: "{{title}}"}
  - action: click
    target: {text: Save, type: button}
    expect: {matches: '{{domain}}.{1,4}was (added|changed) successfully'}
    rejected: {text: cannot contain}
  - {action: click, target: {text: Home, type: link}, expect: {window: Site administration}}
recover:
  - {action: click, target: {text: Home, type: link}, expect: {window: Site administration}}
