package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"sessionhealth/internal/render"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func screen() render.Text {
	t := render.Text{Out: os.Stdout}
	if isTerminal(os.Stdout) {
		t.Width, _, _ = term.GetSize(int(os.Stdout.Fd()))
		t.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes()
	}
	return t
}

func printJSON(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// progress reports on stderr how far a read has got, once the work has taken a second.
type progress struct {
	next  time.Time
	shown bool
}

func (p *progress) update(done, total int64) {
	if total >= 1<<20 && !time.Now().Before(p.next) {
		p.show(fmt.Sprintf("session-health: read %d of %d MB", done>>20, total>>20))
	}
}

func (p *progress) show(text string) {
	if time.Now().Before(p.next) {
		return
	}
	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\r%-50s", text)
		p.next, p.shown = time.Now().Add(100*time.Millisecond), true
	} else {
		fmt.Fprintln(os.Stderr, text)
		p.next = time.Now().Add(2 * time.Second)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprintf(os.Stderr, "\r%50s\r", "")
	}
}
