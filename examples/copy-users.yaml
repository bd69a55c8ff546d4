# yaml-language-server: $schema=routine.schema.json
format: 1
description: Make an entry in KeePassXC for each user that Django's admin lists
window: [Django site admin, KeePassXC]
steps:
  - {action: click, window: Django site admin, target: {text: Users, type: link}, expect: {window: Select user to change}}
  - {action: read_table, window: Django site admin, target: {text: mgarcia}, into: users}
  # A column is named by its heading, or by its number. The second heading here is "Toggle sorting USERNAME".
  - for_each: users
    as: user
    steps:
      - if: {not: {equals: ["{{user.2}}", clerk]}}
        then:
          - {action: select, window: KeePassXC, value: Entries > New Entry}
          - {action: type, window: KeePassXC, target: {text: Title field, type: textbox}, text: "{{user.2}}"}
          - {action: type, window: KeePassXC, target: {text: Url field, type: textbox}, text: "mailto:{{user.Email address}}"}
          - {action: click, window: KeePassXC, target: {text: OK, type: button}, expect: {gone: Add entry}}
