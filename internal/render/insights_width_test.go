package render

import "testing"

func TestChineseIsBrokenBetweenCharactersAndAnEnglishWordIsNot(t *testing.T) {
	for text, want := range map[string]string{
		"run `make site`，确认没有报错":     "run `make site`，确认\n没有报错",
		"run the whole build 之后":     "run the whole build\n之后",
		"run it with --dry-run-only": "run it with\n--dry-run-only",
	} {
		if got := wrap(text, 21); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
