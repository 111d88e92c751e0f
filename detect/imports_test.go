package detect_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The linter sees only what a file imports itself.
func TestTheRulesLinkNoInstallerAndRunNoProgram(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	linked := strings.Fields(string(out))
	if err != nil || !slices.Contains(linked, "sessionhealth/internal/event") {
		t.Fatalf("go list: %v: %s", err, out)
	}
	for _, banned := range []string{"os/exec", "net", "sessionhealth/internal/host", "sessionhealth/internal/host/files"} {
		if slices.Contains(linked, banned) {
			t.Errorf("detect links %s", banned)
		}
	}
}
