version: 2
project_name: session-health

before:
  hooks:
    - mkdir -p completions
    - sh -c 'go run ./cmd/session-health completion bash > completions/session-health.bash'
    - sh -c 'go run ./cmd/session-health completion zsh > completions/_session-health'
    - sh -c 'go run ./cmd/session-health completion fish > completions/session-health.fish'
    - sh -c 'go run ./cmd/session-health completion powershell > completions/session-health.ps1'

builds:
  - main: ./cmd/session-health
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # --version prints the tag that Go stamps into the build information.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*, completions/*]

checksum:
  name_template: checksums.txt

# The archives are built wherever the repository lives, and uploaded by hand.
release:
  disable: true
changelog:
  disable: true
