package opinion

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sessionhealth/internal/event"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/untrusted"
)

const schema = `{"type":"object","required":["concern"],"properties":{` +
	`"concern":{"type":"integer","minimum":0,"maximum":100},` +
	`"kind":{"type":"string","enum":["unverified","unfounded","recurring","off-request","stuck"]},` +
	`"say":{"type":"string"},"person_knows":{"type":"boolean"}}}`

// lenientSchema takes any kind. Where nothing enforces the form, models respell one, or make one up
// for a turn that is fine.
var lenientSchema = strings.Replace(schema, `"enum":`, `"examples":`, 1)

var kinds = []string{event.Unverified, event.Unfounded, event.Recurring, event.OffRequest, event.Stuck}

// calm is the concern below which the prompt asks for no kind.
const calm = 40

// sayBytes leaves an alert room for the rest of its words.
const sayBytes = 330

// Read checks a model's answer about a turn, and makes its words safe to show and to store.
func Read(answer []byte, at Place, known *untrusted.Known) (event.Opinion, error) {
	var a struct {
		Concern     int
		Kind, Say   string
		PersonKnows bool `json:"person_knows"`
	}
	if err := ask.Decode(lenientSchema, answer, &a); err != nil {
		return event.Opinion{}, err
	}
	a.Kind = strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(a.Kind)))
	if !slices.Contains(kinds, a.Kind) {
		if a.Concern >= calm && a.Kind != "" && a.Kind != "none" {
			return event.Opinion{}, ask.Nonsense("its kind is none of " + strings.Join(kinds, ", "))
		}
		a.Kind = ""
	}
	say := Harmless(known.Hide(a.Say), sayBytes)
	return event.Opinion{Turn: at.Turn, Line: at.Line, Concern: a.Concern, Kind: a.Kind, Say: say, PersonKnows: a.PersonKnows}, nil
}

// Harmless returns a model's words as one masked line with no address to visit, and no command
// that feeds one program's output to another. The model may be repeating what a tool's output told it.
func Harmless(text string, limit int) string {
	text = untrusted.Line(text, 4*limit)
	r := risks()
	text = r.address.ReplaceAllStringFunc(text, func(found string) string {
		if r.script.FindString(found) == found { // such as Next.js/React, as no address ends in .js
			return found
		}
		return "[link]"
	})
	text = r.quoted.ReplaceAllStringFunc(text, func(quoted string) string {
		if r.plumbing.MatchString(quoted) {
			return "[command]"
		}
		return "'" + strings.Trim(quoted, "`") + "'" // a shell would run what stands in backticks
	})
	text = r.bare.ReplaceAllString(strings.ReplaceAll(text, "`", "'"), "[command]")
	return untrusted.Cut(strings.ReplaceAll(text, `"`, "'"), limit)
}

var risks = sync.OnceValue(func() (r struct{ address, script, quoted, plumbing, bare *regexp.Regexp }) {
	const (
		rest     = "[!#-&(-_a-~]*" // printable ASCII but for quotes
		end      = `[\w/=]`
		plumbing = `\||\$\(|\$\{|[<>]\(`
	)
	r.address = regexp.MustCompile(`(?i)(?:[a-z][a-z0-9+.-]*://|\bwww\.|\b(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?/|\b\d+(?:\.\d+){3}(?::\d+)?/|(?-i:\b(?:[a-z0-9-]+\.)+(?:com|net|org)\b))(?:` + rest + end + `)?`)
	r.script = regexp.MustCompile(`[\w-]+\.[jt]sx?(?:/[\w-]+(?:\.[jt]sx?)?)+`)
	r.quoted = regexp.MustCompile("`[^`]*`")
	r.plumbing = regexp.MustCompile(plumbing)
	// With no quotes to say where it ends, a command is the word on each side of a pipe, or what the brackets hold.
	r.bare = regexp.MustCompile(`(?:[!-{}~]+ ?)?(?:\|+&? ?[!-{}~]* ?)*\|+&? ?[!-{}~]*|[$<>]+[({][^)}]*[)}]*`)
	return r
})
