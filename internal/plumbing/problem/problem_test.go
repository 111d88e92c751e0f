package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestAnErrorKeepsItsCauseAndOneHint(t *testing.T) {
	inner := New("open a.json: %w", fs.ErrPermission).WithHint("make %s readable", "a.json")
	for _, c := range []struct {
		err         error
		cause, hint string
	}{
		{inner, "open a.json: permission denied", "make a.json readable"},
		{fmt.Errorf("not saved: %w", inner), "not saved: open a.json: permission denied", "make a.json readable"},
		{New("not saved: %w", inner).WithHint("try again"), "not saved: open a.json: permission denied", "try again"},
	} {
		cause, hint := Split(c.err)
		if cause != c.cause || hint != c.hint || c.err.Error() != cause+"\nhint: "+hint || !errors.Is(c.err, fs.ErrPermission) {
			t.Errorf("%q splits into %q and %q", c.err, cause, hint)
		}
	}
	if cause, hint := Split(errors.New("a\nhint: from a file")); cause != "a\nhint: from a file" || hint != "" {
		t.Errorf("text passed for a hint: %q", hint)
	}
}
