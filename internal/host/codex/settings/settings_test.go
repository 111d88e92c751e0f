package settings

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTokenLimit(t *testing.T) {
	const key = "model_auto_compact_token_limit = "
	for _, c := range []struct {
		why, user, project string
		want               int
	}{
		{why: "not set"},
		{"the user's", key + "90_000 # early", "model = 'x'", 90_000},
		{"saved on Windows", "\ufeff" + key + "90000\r\n", "", 90_000},
		{"the project's wins", key + "90000", key + "50000", 50_000},
		{"the default profile wins", "profile = 'a'\n" + key + "1\n[profiles.a]\n" + key + "2\n[profiles.b]\n" + key + "3", "", 2},
		{"a profile that is not chosen", "[profiles.a]\n" + key + "2", "", 0},
		{"a comment", "# " + key + "90000", "", 0},
		{"a broken file gives way", key + "90000", key + "'many'", 90_000},
		{"a negative number gives way", key + "90000", key + "-1", 90_000},
	} {
		home, project := t.TempDir(), t.TempDir()
		err := errors.Join(
			os.WriteFile(filepath.Join(home, "config.toml"), []byte(c.user), 0o600),
			os.Mkdir(filepath.Join(project, ".codex"), 0o700),
			os.WriteFile(filepath.Join(project, ".codex", "config.toml"), []byte(c.project), 0o600),
		)
		if got := TokenLimit(home, project); err != nil || got != c.want {
			t.Errorf("%s: got %d and %v, want %d", c.why, got, err, c.want)
		}
	}
}
