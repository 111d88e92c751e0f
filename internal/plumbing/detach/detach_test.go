package detach_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"sessionhealth/internal/plumbing/detach"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "copy" {
		input, _ := io.ReadAll(os.Stdin)
		_ = os.WriteFile(os.Args[2], input, 0o600)
		return
	}
	m.Run()
}

func TestTheProcessGetsMoreInputThanAPipeHoldsAndLeavesNoFile(t *testing.T) {
	out, temp := t.TempDir()+"/out", t.TempDir()
	t.Setenv("TMPDIR", temp)
	input := strings.Repeat("x", 1<<20)
	cmd, err := detach.Self("copy", out)
	if err != nil {
		t.Fatal(err)
	}
	if err := detach.Start(cmd, []byte(input)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(out); string(got) != input {
		t.Errorf("it read %d bytes of %d", len(got), len(input))
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
