package claude

import (
	"path/filepath"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// SavedOutputs implements host.OutputSaver. A subagent shares its session's folder.
func (Host) SavedOutputs(transcript string) string {
	session := strings.TrimSuffix(transcript, filepath.Ext(transcript))
	if folder := filepath.Dir(transcript); filepath.Base(folder) == "subagents" {
		session = filepath.Dir(folder)
	}
	return filepath.Join(session, "tool-results")
}

// savedOutput reads the notice that stands in for a large output. It is nil for any other text.
func savedOutput(text string) *event.Saved {
	if !strs.HasAnyPrefix(text, "<persisted-output>", "Error: result (") {
		return nil
	}
	const notice = 2000
	_, path, found := strings.Cut(text[:min(len(text), notice)], " saved to")
	if !found {
		return nil
	}
	path, _, _ = strings.Cut(path, "\n")
	return &event.Saved{Name: strs.BaseName(strings.TrimRight(path, ". \r"))}
}
