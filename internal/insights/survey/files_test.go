package survey

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"sessionhealth/config"
	"sessionhealth/internal/host"
)

func TestAnImportStaysBelowItsOwnTopFolder(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"shop/CLAUDE.md":         {Data: []byte("See @docs/rules.md, @~/.claude/CLAUDE.md, @../up.md and @/etc/all.md.")},
		"shop/docs/rules.md":     {Data: []byte("@style.md @../CLAUDE.md @../~/.claude/own.md")},
		"home/.claude/CLAUDE.md": {Data: []byte("@own.md @../.codex/AGENTS.md @../../README.md")},
	}); err != nil {
		t.Fatal(err)
	}
	env := host.Env{Dirs: config.Dirs{Claude: filepath.Join(root, "home", ".claude")}, Getenv: func(string) string { return "" }}
	f := files{&Survey{Settings: &config.Settings{}, Env: env}, map[string]string{}}
	for pattern, want := range map[string][]string{
		"CLAUDE.md":           {"CLAUDE.md", "docs/rules.md", "docs/style.md"},
		"~/.claude/CLAUDE.md": {"~/.claude/CLAUDE.md", "~/.claude/own.md"},
	} {
		if got := f.instructions(filepath.Join(root, "shop"), []string{pattern}); !slices.Equal(got, want) {
			t.Errorf("%s leads to %v, want %v", pattern, got, want)
		}
	}
}
