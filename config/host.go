package config

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/textfile"
)

// readHost reads Claude Code's own settings. They are not ours to validate, so a value
// that makes no sense is passed over.
func readHost(dirs Dirs, getenv func(string) string) Host {
	var h Host
	// The host passes its `env` settings to hooks and servers, but not to the person's shell.
	fromFiles := map[string]string{}
	for _, path := range []string{
		filepath.Join(dirs.Claude, "settings.json"),
		filepath.Join(dirs.Project, ".claude", "settings.json"),
		filepath.Join(dirs.Project, ".claude", "settings.local.json"),
	} {
		text, _, _ := textfile.Read(path, maxFileSize)
		gjson.ParseBytes(text).ForEach(func(key, v gjson.Result) bool {
			h.set(key.Str, v, fromFiles)
			return true
		})
	}
	variable := func(name string) string { return cmp.Or(getenv(name), fromFiles[name]) }
	isOn := func(name string) bool {
		on, _ := parseSwitch(variable(name))
		return on
	}
	h.Model = cmp.Or(variable("ANTHROPIC_MODEL"), h.Model)
	h.Disable1M = isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT")
	h.NoAutoCompact = h.NoAutoCompact || isOn("DISABLE_AUTO_COMPACT") || isOn("DISABLE_COMPACT")
	if window := positive(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); window > 0 {
		h.AutoCompactWindow, h.ModelWindows = window, nil
	}
	h.CompactPercent = min(positive(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")), 100)
	return h
}

func (h *Host) set(key string, v gjson.Result, variables map[string]string) {
	switch key {
	case "model":
		h.Model = v.Str
	case "autoCompactEnabled":
		h.NoAutoCompact = v.Type == gjson.False
	case "autoCompactWindow":
		h.AutoCompactWindow = positive(v.String())
	case "env":
		for name, value := range v.Map() {
			variables[name] = value.String()
		}
	case "modelSettings":
		if h.ModelWindows == nil {
			h.ModelWindows = map[string]int{}
		}
		for model, settings := range v.Map() {
			h.ModelWindows[model] = positive(settings.Get("autoCompactWindow").String())
		}
	}
}

func positive(text string) int {
	v, err := parseWhole(text)
	if err != nil || v < 0 || v > 1e9 {
		return 0
	}
	return int(v)
}
