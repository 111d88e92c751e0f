package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host/all/limits"
)

func TestTheHostsSettingsAreResolvedAsTheHostResolvesThem(t *testing.T) {
	const (
		forAll   = `"autoCompactWindow":150000`
		forHaiku = `"modelSettings":{"claude-haiku-4-5":{"autoCompactWindow":120000}}`
		auto     = `"modelSettings":{"claude-haiku-4-5":{"autoCompactWindow":"auto"}}`
		limit    = "model_auto_compact_token_limit = "
	)
	for name, c := range map[string]struct {
		host, user, project string
		want                int
	}{
		"one model's, under a dated id": {"claude", forHaiku, "", 120_000},
		"a higher file for all models":  {"claude", forHaiku, forAll, 150_000},
		"one model's in the same file":  {"claude", "", forHaiku + "," + forAll, 120_000},
		"auto cancels the value":        {"claude", forAll, auto, 0},
		"another setting of the model":  {"claude", forAll, `"modelSettings":{"claude-haiku-4-5":{"effort":"low"}}`, 150_000},
		"Codex":                         {"codex", limit + "76_000", "", 76_000},
		"Codex's project":               {"codex", limit + "76000", limit + "90000", 90_000},
		"Codex's profile":               {"codex", "profile = 'a'\n" + limit + "1\n[profiles.a]\n" + limit + "50000", "", 50_000},
		"a profile that is not in use":  {"codex", "[profiles.a]\n" + limit + "50000", "", 0},
	} {
		home, project := t.TempDir(), t.TempDir()
		for dir, text := range map[string]string{home: c.user, project: c.project} {
			path := filepath.Join(dir, ".codex", "config.toml")
			if c.host == "claude" {
				path, text = filepath.Join(dir, ".claude", "settings.json"), "{"+text+"}"
			}
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		s := config.Load(project, func(name string) string { return map[string]string{"HOME": home}[name] }, nil)
		l := limits.Of(event.Model{Host: c.host, ID: "us.anthropic.claude-haiku-4-5-20251001-v1:0"}, &s.Host)
		if got := l.CompactWindow + l.CompactAt; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
