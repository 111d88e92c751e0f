//go:build unix

package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host/files"
)

const (
	userServers = "home/.claude.json"
	commandFile = "my app/.claude/commands/session-health.md"
)

var user = Options{Scope: files.ScopeUser}

func (m *machine) link(name, target string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.Symlink(target, m.path(name)))
}

// moveAway moves a file to a folder of dotfiles, and links it back.
func (m *machine) moveAway(name string) (target string) {
	target = "dotfiles/" + filepath.Base(name)
	m.must(os.MkdirAll(m.path("dotfiles"), 0o700))
	m.must(os.Rename(m.path(name), m.path(target)))
	m.link(name, m.path(target))
	return target
}

func (m *machine) wantLink(name string) {
	m.Helper()
	if info, err := os.Lstat(m.path(name)); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		m.Errorf("%s is no longer a link (%v)", name, err)
	}
}

func (m *machine) wantError(err error, parts ...string) {
	m.Helper()
	for _, part := range append(parts, "hint:") {
		if err == nil || !strings.Contains(err.Error(), part) {
			m.Errorf("%q is missing from the error %v", part, err)
		}
	}
}

func TestASaveMadeDuringAnInstallIsKept(t *testing.T) {
	m := newMachine(t)
	m.write(userServers, `{"numStartups": 1}`)
	plans := 0
	outcome, err := m.installer().run(Options{Host: "claude", Scope: files.ScopeUser}, []target{{Setup: setupOf("claude"), scope: files.ScopeUser}}, func(setup target, j *files.Job) {
		setup.Install(j)
		if plans++; plans <= 3 {
			m.write(userServers, fmt.Sprintf(`{"numStartups": %d}`, plans+1))
		}
	})
	m.must(err)
	m.want(gjson.Get(m.read(userServers), "[numStartups,mcpServers.session-health.args.0]").Raw, `[4,"serve"]`)
	m.want(len(outcome[0].Changes), 3)
}

func TestInstallWaitsForTheHostsLock(t *testing.T) {
	for _, file := range []string{userServers, userSettings} {
		m := newMachine(t)
		lock := m.write(file, "{}") + ".lock"
		m.must(os.Mkdir(lock, 0o700))
		done := make(chan error)
		go func() {
			_, err := m.installer().Install(Options{Host: "claude", Scope: files.ScopeUser})
			done <- err
		}()
		// The host read the file when it took the lock, and saves it some time later.
		time.Sleep(100 * time.Millisecond)
		m.write(file, `{"saved": true}`)
		m.must(os.Remove(lock))
		m.must(<-done)
		m.want(gjson.Get(m.read(file), "saved").Bool() && strings.Contains(m.read(file), "session-health"), true)
		_, err := os.Stat(lock)
		m.want(os.IsNotExist(err), true)
	}
}

func TestTheLockOfAHostThatWasKilledIsTakenOver(t *testing.T) {
	m := newMachine(t)
	lock, then := m.write(userServers, "{}")+".lock", time.Now().Add(-time.Minute)
	m.must(os.Mkdir(lock, 0o700))
	m.must(os.Chtimes(lock, then, then))
	m.install(user)
	m.want(gjson.Get(m.read(userServers), "mcpServers.session-health").Exists(), true)
}

func TestUninstallEmptiesAFileThatWasMovedAndLinkedBack(t *testing.T) {
	for _, c := range []struct {
		Options
		file, left string
	}{
		{user, userSettings, "{}\n"},
		{user, userServers, "{}\n"},
		{user, "home/.claude/commands/session-health.md", ""},
		{Options{}, projectSettings, "{}\n"},
		{Options{Host: "codex"}, "home/.codex/config.toml", ""},
		{Options{Host: "codex"}, "home/.codex/hooks.json", "{}\n"},
	} {
		m := newMachine(t)
		m.install(c.Options)
		target := m.moveAway(c.file)
		m.want(m.install(c.Options).Changes, []files.Change(nil))
		m.uninstall(c.Options)
		m.wantLink(c.file)
		left, exists := m.files()[target]
		m.want([]any{left, exists}, []any{c.left, true})
	}
}

func TestADanglingLinkGetsItsTarget(t *testing.T) {
	m := newMachine(t)
	m.link(userSettings, "../../dotfiles/claude/settings.json")
	m.link("my app/.mcp.json", "config/mcp.json")
	for file, o := range map[string]Options{"dotfiles/claude/settings.json": user, "my app/config/mcp.json": {}} {
		m.install(o)
		m.want(strings.Contains(m.read(file), "session-health"), true)
		m.uninstall(o)
		m.want(m.read(file), "{}\n")
	}
	m.wantLink(userSettings)
	m.wantLink("my app/.mcp.json")
}

func TestTwoNamesOfOneFileGetBothEdits(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"symbolic": os.Symlink, "hard": os.Link} {
		for _, content := range []string{"{}\n", `{"permissions": {"allow": []}}`} {
			t.Run(name, func(t *testing.T) {
				m := newMachine(t)
				m.must(link(m.write(projectSettings, content), m.path(localSettings)))
				before := m.files()
				m.install(Options{})
				m.want(gjson.Get(m.read(localSettings), "[hooks.Stop.#,permissions.allow.0]").Raw, `[1,"mcp__session-health"]`)
				m.uninstall(Options{})
				m.want(m.files(), before)
				m.want(files.SameFile(m.path(projectSettings), m.path(localSettings)), true)
			})
		}
	}
}

func TestTheOwnerAndTheModeStay(t *testing.T) {
	m := newMachine(t)
	path := m.write(userSettings, `{"model": "opus"}`)
	m.must(os.Chmod(path, 0o664))
	if os.Getuid() == 0 {
		m.must(os.Chown(path, 1234, 5678))
	}
	describe := func() string {
		info, err := os.Stat(path)
		m.must(err)
		stat := info.Sys().(*syscall.Stat_t)
		return fmt.Sprint(info.Mode(), stat.Uid, stat.Gid)
	}
	before := describe()
	m.install(user)
	m.want(describe(), before)
	m.uninstall(user)
	m.want(describe(), before)
}

func TestAProjectsLinkToElsewhereIsNotWrittenThrough(t *testing.T) {
	for link, o := range map[string]Options{
		"my app/.mcp.json": {}, commandFile: {}, projectSettings: {}, localSettings: {Scope: files.ScopeLocal},
		"my app/.claude": {}, "my app/.claude/commands": {Scope: files.ScopeLocal},
		"my app/.codex/config.toml": {Host: "codex", Scope: files.ScopeProject}, "my app/.codex": {Host: "codex", Scope: files.ScopeProject},
	} {
		for target, cause := range map[string]string{"elsewhere/missing": "outside the project", "my app/.git/hooks/missing": "into .git"} {
			m := newMachine(t)
			m.link(link, m.path(target))
			before := m.files()
			_, err := m.installer().Install(withHost(o))
			m.wantError(err, m.path(link), cause)
			m.want(m.files(), before)
		}
	}
}

func TestAProjectsLinkDoesNotUninstallTheUserScope(t *testing.T) {
	m := newMachine(t)
	m.install(user)
	m.link("my app/.mcp.json", m.path(userServers))
	before := m.files()
	_, err := m.installer().Uninstall(Options{Host: "claude"})
	m.wantError(err, ".mcp.json", "user scope")
	m.want(m.files(), before)
}

func TestTheLogsNameCannotWriteARuleForGit(t *testing.T) {
	for path, cause := range map[string]string{
		`a\n!.env\nb.log`: "line break", `a\r!.env\rb.log`: "line break", "linked.log": "line break",
		"!secrets.log": "as a rule", "*.log": "as a rule", "logs/[a-z].log": "as a rule", "#a.log": "as a rule", ".log": "no name",
	} {
		m := newMachine(t)
		m.link("my app/linked.log", m.write("my app/a\n!.env\nb.log", ""))
		m.write("my app/.gitignore", ".env\n")
		m.write("my app/.claude/session-health.json", `{"log_path": "`+path+`"}`)
		m.install(Options{})
		m.want(m.read("my app/.gitignore"), ".env\n")
		s := m.installer().Settings
		m.want(s.LogPath, m.path("my app/.claude/session-health.log"))
		if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].Cause, cause) {
			t.Errorf("%s: %v", path, s.Warnings)
		}
	}
}
