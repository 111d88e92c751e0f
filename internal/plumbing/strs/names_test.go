package strs

import (
	"slices"
	"strings"
	"testing"
)

func TestNameParts(t *testing.T) {
	for name, want := range map[string]string{
		"parseHTTPHeader": "parse HTTP Header", "DB_PASSWORD_2": "DB PASSWORD 2", "--api-key": "api key", "base64Key": "base64 Key",
		"mcp__ci__getStatus": "mcp ci get Status", "größeÄndern": "größe Ändern", "a\xffb": "a b", "URL": "URL", "": "",
	} {
		if got := strings.Join(slices.Collect(NameParts(name)), " "); got != want {
			t.Errorf("%q has the parts %q", name, got)
		}
	}
}
