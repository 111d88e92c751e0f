version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    gocritic:
      disabled-checks: [appendAssign]
    # The import rules of docs/architecture.md.
    depguard:
      rules:
        rules-are-pure:
          files: ["**/detect/**", "**/internal/host/*/limits/**", "**/internal/wording/**", "**/internal/shell/**", "**/internal/event/**", "!$test"]
          deny:
            - { pkg: os, desc: "a rule touches no file and no variable" }
            - { pkg: net, desc: "nothing leaves the machine" }
            - { pkg: sessionhealth/internal/plumbing/textfile, desc: "a rule touches no file" }
            - { pkg: sessionhealth/internal/reader, desc: "a rule is given events" }
            - { pkg: sessionhealth/internal/store, desc: "a rule touches no file" }
            - { pkg: sessionhealth/internal/monitor, desc: "data flows from the rules to monitor" }
        rules-know-no-host:
          files: ["**/detect/**", "**/internal/wording/**", "**/internal/shell/**", "**/internal/event/**", "!$test"]
          list-mode: lax
          allow: [sessionhealth/internal/host/all/limits]
          deny:
            - { pkg: sessionhealth/internal/host, desc: "an adapter says what a thing means, in an event" }
        one-list-of-hosts:
          files: ["$all", "!**/internal/host/**", "!**/transcript/**", "!**/config/host.go", "!$test"]
          deny:
            - { pkg: sessionhealth/internal/host/claude, desc: "go through host.Host or an optional interface" }
            - { pkg: sessionhealth/internal/host/codex, desc: "go through host.Host or an optional interface" }
            - { pkg: sessionhealth/internal/host/copilot, desc: "go through host.Host or an optional interface" }
        hosts-hold-no-rule:
          files: ["**/internal/host/**", "**/internal/reader/**", "**/config/**", "!$test"]
          deny:
            - { pkg: sessionhealth/detect, desc: "this layer judges nothing" }
            - { pkg: sessionhealth/internal/monitor, desc: "monitor calls this layer" }
            - { pkg: sessionhealth/internal/store, desc: "monitor calls this layer" }
        front-doors-are-thin:
          files: ["**/hooks/**", "**/mcpserver/**", "!$test"]
          deny:
            - { pkg: sessionhealth/internal/store, desc: "go through monitor" }
            - { pkg: sessionhealth/internal/wording, desc: "a front door holds no rule" }
            - { pkg: sessionhealth/internal/recall, desc: "go through monitor; a hook never opens the index" }
        monitor-holds-no-rule:
          files: ["**/internal/monitor/**", "**/internal/store/**", "**/internal/render/**", "!$test"]
          deny:
            - { pkg: sessionhealth/internal/shell, desc: "rules live under detect" }
            - { pkg: sessionhealth/internal/wording, desc: "rules live under detect" }
        plumbing-stands-alone:
          files: ["**/internal/plumbing/**", "**/internal/untrusted/**", "!$test"]
          deny:
            - { pkg: sessionhealth/config, desc: "plumbing knows nothing of the product" }
            - { pkg: sessionhealth/detect, desc: "plumbing knows nothing of the product" }
            - { pkg: sessionhealth/internal/event, desc: "plumbing knows nothing of the product" }
        released-api-is-for-others:
          files: ["**/internal/**", "**/cmd/**", "**/detect/**", "**/hooks/**", "**/mcpserver/**", "!$test"]
          deny:
            - { pkg: sessionhealth/transcript, desc: "use internal/event and internal/reader" }
        hooks-search-nothing:
          files: ["**/internal/monitor/*.go", "**/internal/monitor/watch/**", "**/internal/monitor/briefing/**", "!$test"]
          deny:
            - { pkg: sessionhealth/internal/recall, desc: "a hook never opens the index" }
        no-network:
          files: ["$all", "!$test"]
          deny:
            - { pkg: net/http, desc: "nothing leaves the machine" }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sessionhealth]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
