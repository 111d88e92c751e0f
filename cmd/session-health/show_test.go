package main

import (
	"fmt"
	"testing"
)

func FuzzParsePlace(f *testing.F) {
	f.Add(`C:\logs\a.jsonl:1,412`)
	f.Add("(line 7).")
	f.Fuzz(func(t *testing.T, typed string) {
		session, line, err := parsePlace(typed)
		if err != nil {
			return
		}
		if again, sameLine, err := parsePlace(fmt.Sprint(session, ":", line)); err != nil || line < 1 || again != session || sameLine != line {
			t.Errorf("%q gave %q and %d, and those gave %q, %d, %v", typed, session, line, again, sameLine, err)
		}
	})
}
