# deskbot's configuration. The keys that are set below have their default values; lines that start with # are examples.
# Write a Windows path without quotes, or in single ones: 'C:\data\in'.

format: 1

# The model. With none named, deskbot looks for Ollama on this machine. `deskbot init` fills this in.
# model:
#   provider: openai              # or anthropic, ollama, openrouter, azure, deepseek…
#   api_base: http://127.0.0.1:8080/v1
#   model_name: qwen3-vl
#   api_key_env: AGENT_API_KEY    # the variable that holds the key

gui:
  max_steps: 50 # model turns before deskbot asks whether to go on
  screen_index: 0 # the monitor that fractions refer to; 0 is the primary
  input: foreground # background leaves the pointer to you, where the program allows it
  settle: 2s # how long an action's effect is waited for

# Further keys of safety. An allow-list that is set denies everything else.
#   workspace: ~/jobs                    # the only folder for files; the working folder by default
#   shell_allow: [pip install, pytest]   # programs, or the starts of commands
#   allow_apps: [crm.exe, notepad]       # programs that may be launched and worked
#   allow_keys: [enter, tab, ctrl+s]
#   http_allow: [erp.example.com]        # without it, no URL is allowed
#   deny_keys: [alt+f4]
#   deny_words: [drop table]
#   hide_apps: [keepass]                 # blanked in pictures, and never worked
safety:
  confirm: true # false approves every write, as --yes does
  stop_key: ctrl+alt+q
  pause_on_input: true # your own mouse or keyboard pauses a job

# Passwords, typed as {{secret:erp}}. `deskbot secret set erp` keeps one in the system's keyring instead.
# secrets:
#   erp: {env: ERP_PASSWORD, app: erp.exe}

# The proxy for models, MCP servers and downloads. By default it is the system's; none goes without.
# proxy: http://proxy.example.com:8080
# proxy_bypass: ["*.corp.example.com", 10.0.0.0/8]

# The console and the gateway.
# serve:
#   listen: 127.0.0.1:8000
#   auto_approve: [notify]   # tools and routines that run unattended

# What `deskbot serve` runs by itself, who is told when that fails, and the server through which desktops share rows.
# schedules:
#   - {routine: export-orders, cron: "0 8 * * 1-5"}
#   - {routine: add-customer, watch: inbox}
# notify: {webhook: "https://chat.example.com/hook"}
# queue: {url: "tls://10.0.0.5:4222", token_env: DESKBOT_QUEUE_TOKEN}

# MCP servers. An mcpServers block from another host can be pasted as it is.
# mcp_servers:
#   - name: fs
#     command: npx
#     args: [-y, "@modelcontextprotocol/server-filesystem", "."]
#     allowed: [read_text_file, write_file]
#     read_only: [read_text_file]

# Past runs are deleted, oldest first, beyond either limit.
logs:
  max_mb: 1024
  max_days: 30
