package files

import "testing"

func TestQuotingIsUndoneOnEverySystem(t *testing.T) {
	for _, c := range [][4]string{
		{"linux", "/a b/it's $x/session-health", `'/a b/it'\''s $x/session-health'`, "/a b/it's $x/session-health"},
		{"windows", `C:\Program Files\session-health.exe`, `"C:/Program Files/session-health.exe"`, "C:/Program Files/session-health.exe"},
		{"windows", `C:\bin\session-health.exe`, "C:/bin/session-health.exe", "C:/bin/session-health.exe"},
	} {
		quoted := quoteFor(c[0], c[1])
		if program, ours := new(Machine).OurProgram(quoted+" hook", "hook"); quoted != c[2] || program != c[3] || !ours {
			t.Errorf("%s is quoted as %s, and read as %s", c[1], quoted, program)
		}
	}
}
