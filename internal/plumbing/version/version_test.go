package version

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyBuildsOfOneCommitAreTheSame(t *testing.T) {
	program := func(content string) func() (string, error) {
		path := filepath.Join(t.TempDir(), "program")
		err := os.WriteFile(path, []byte(content), 0o600)
		return func() (string, error) { return path, err }
	}
	one, other := program("one"), program("another")
	for version, same := range map[string]bool{"devel": false, "v1.0.1-0.20260101000000-0123456789ab+dirty": false, "v1.0.0": true} {
		first, again, second := buildOf(version, one), buildOf(version, one), buildOf(version, other)
		if first != again || (first == second) != same {
			t.Errorf("%s: %q, %q and %q", version, first, again, second)
		}
	}
}
