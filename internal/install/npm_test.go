package install

import (
	"os"
	"strings"
	"testing"

	"sessionhealth/internal/host/files"
)

const keptCopy = "home/.claude/session-health/bin/session-health"

// fromNPM makes the running binary one of a package, and puts its launcher on PATH as npm does.
func (m *machine) fromNPM(modules, bin, content string) {
	m.executable = m.write(modules+"/session-health-linux-x64/bin/session-health", content)
	launcher := m.write(modules+"/session-health/launch.js", "#!/usr/bin/env node\n")
	m.must(os.MkdirAll(m.path(bin), 0o700))
	m.must(os.Symlink(launcher, m.path(bin+"/session-health")))
	m.env["PATH"] = m.path(bin) + ":" + m.env["PATH"]
}

// programs returns each way in which the hosts' files name the binary.
func (m *machine) programs() map[string]bool {
	named := map[string]bool{}
	for _, r := range registrations(m.installer().machine()) {
		named[r.Server] = true
		for _, program := range r.Hooks {
			named[program] = true
		}
	}
	delete(named, "")
	return named
}

func TestNothingFromNPMIsRegistered(t *testing.T) {
	for way, prepare := range map[string]func(*machine){
		"npx":    func(m *machine) { m.fromNPM("_npx/1/node_modules", "_npx/1/node_modules/.bin", "native") },
		"global": func(m *machine) { m.fromNPM("lib/node_modules", "bin", "native") },
		"a script in place of a link": func(m *machine) {
			m.executable = m.write("pnpm/global/node_modules/session-health-linux-x64/bin/session-health", "native")
			m.write("bin/session-health", "#!/bin/sh\nexec node launch.js\n")
		},
	} {
		for _, setup := range setups() {
			for _, scope := range setup.About().Scopes {
				t.Run(way+", "+setup.About().Name+", "+scope, func(t *testing.T) {
					m := newMachine(t)
					prepare(m)
					notes := m.install(Options{Host: setup.About().Name, Scope: scope}).Notes
					m.want(m.programs(), map[string]bool{m.path(keptCopy): true})
					m.want(m.read(keptCopy), "native")
					m.want(strings.Contains(strings.Join(notes, ""), "Before you commit"), scope == files.ScopeProject)
				})
			}
		}
	}
}

func TestAnUpgradeFromNPMChangesOnlyTheCopy(t *testing.T) {
	m := newMachine(t)
	m.fromNPM("_npx/1/node_modules", "_npx/1/node_modules/.bin", "old")
	m.install(Options{Scope: files.ScopeUser})
	m.fromNPM("_npx/2/node_modules", "_npx/2/node_modules/.bin", "new")
	m.want(m.installer().machine().IsOutdatedCopy(m.path(keptCopy)), true)
	m.want(m.install(Options{Scope: files.ScopeUser}).Changes, []files.Change{{Path: m.path(keptCopy), Action: "updated"}})
	m.want(m.read(keptCopy), "new")
	m.want(m.installer().machine().IsOutdatedCopy(m.path(keptCopy)), false)
}

func TestSharedFilesNameTheBareCommandOnlyIfItIsNative(t *testing.T) {
	m := newMachine(t)
	native := m.executable
	m.fromNPM("lib/node_modules", "bin", "native")
	m.executable = native
	m.install(Options{Scope: files.ScopeProject})
	m.want(m.programs(), map[string]bool{native: true})

	m = newMachine(t)
	m.env["PATH"] = m.path("home/.claude/session-health/bin")
	m.fromNPM("_npx/1/node_modules", "_npx/1/node_modules/.bin", "new")
	m.write(keptCopy, "old")
	m.install(Options{Scope: files.ScopeProject})
	m.want(m.programs(), map[string]bool{"session-health": true})
	m.want(m.read(keptCopy), "new")
}
