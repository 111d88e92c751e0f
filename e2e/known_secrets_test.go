//go:build unix

package e2e

import (
	"context"
	"path/filepath"
	"testing"

	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/untrusted"
)

// The publishers took the real secrets out, so a text that is masked only for what its session
// showed earlier counts as a false mask.
func TestKnownSecretsLeaveRealSessionsAlone(t *testing.T) {
	texts, masked := 0, 0
	for _, folder := range []string{need(t, "SESSION_HEALTH_CORPUS"), need(t, "SESSION_HEALTH_LABELLED")} {
		files, _ := filepath.Glob(filepath.Join(folder, "*", "*", "*.jsonl"))
		for _, path := range files {
			file, err := reader.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			var secrets event.Secrets
			err = file.Read(context.Background(), &reader.Cursor{}, func(e *event.Event) {
				text := e.Text
				if secrets.Fold(e); e.Call != nil {
					text = e.Call.Command
				}
				if text == "" {
					return
				}
				if texts++; secrets.Known.Hide(text) != text && secrets.Known.Mask(text).String() != untrusted.Text(text) {
					masked++
				}
			})
			if file.Close(); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Logf("%d of %d prompts, replies, commands and outputs have a further mask", masked, texts)
	if texts < 20000 || 10000*masked > 5*texts {
		t.Error("want at most 5 in 10,000")
	}
}
