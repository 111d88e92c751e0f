package notify

import (
	"slices"
	"strings"
	"testing"
)

func TestATextIsNeverPartOfAScriptOrAnOption(t *testing.T) {
	const title, text = `-e "title`, `"; $(text) <b>\n`
	for system, want := range map[string][]string{
		"darwin":  {"--", title, text},
		"windows": {"NOTICE_TITLE=" + title, "NOTICE_TEXT=" + text},
		"linux":   {"--", title, `"; $(text) &lt;b&gt;\\n`},
	} {
		p := desktopProgram(system, title, text)
		all := slices.Concat(p.argv, p.env)
		fixed, given := all[:len(all)-len(want)], all[len(all)-len(want):]
		if !slices.Equal(given, want) || strings.Contains(strings.Join(fixed, " "), "$(text)") {
			t.Errorf("%s: got %q", system, all)
		}
	}
}
