// Package settings reads the one setting of Codex's own that a rollout does not show. It imports no
// other part of the adapter, so that package config can use it.
package settings

import (
	"bytes"
	"cmp"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/plumbing/textfile"
)

const maxFileSize = 1 << 20

type limit struct {
	Tokens int `toml:"model_auto_compact_token_limit"`
}

// TokenLimit returns the size at which the settings have Codex compact, or 0. The project's file
// beats the one in the host's own folder, and in each the default profile beats the top level.
func TokenLimit(home, project string) int {
	return cmp.Or(limitIn(filepath.Join(project, ".codex", "config.toml")), limitIn(filepath.Join(home, "config.toml")))
}

func limitIn(path string) int {
	// Every hook comes through here, and few files have the key, so most are not parsed.
	text, _, _ := textfile.Read(path, maxFileSize)
	if !bytes.Contains(text, []byte("model_auto_compact_token_limit")) {
		return 0
	}
	var file struct {
		limit
		Profile  string
		Profiles map[string]limit
	}
	if toml.Unmarshal(text, &file) != nil {
		return 0
	}
	return min(max(cmp.Or(file.Profiles[file.Profile].Tokens, file.Tokens), 0), 1e9)
}
