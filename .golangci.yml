version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    gocritic:
      disabled-checks: [appendAssign]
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
