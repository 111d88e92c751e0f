package record

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/wording"
)

// A Part is a sentence or a line of a saying.
type Part struct {
	Text string
	Rank Rank
}

// IsFiller reports whether the part is never worth the room.
func (p *Part) IsFiller() bool { return p.Rank == Filler }

// Rank says how early a part is kept.
type Rank uint8

// The ranks, in the order in which parts are kept.
const (
	// Frame is how a request opens and closes.
	Frame Rank = iota
	Rule
	// Step is a step of a plan that is not ticked off, or a heading.
	Step
	// Item is any other entry of a list in an assignment, where lists hold the terms of the work.
	Item
	Prose
	// Detail is code or a table in an assignment, where it says what to run and which files are whose.
	Detail
	// Filler is code, a table, a log, or a step that is done.
	Filler
)

// partsOf ranks the pieces of a text by its layout, which needs no language, and by words of obligation.
func partsOf(text string, s saying) (parts []Part) {
	typed := wording.TypedLines(text)
	fenced, underRules := false, false
	isAssignment := s.channel == Assigned || s.channel == FromLead || s.channel == CommandText && !s.settled
	for line := range strings.Lines(text) {
		raw := strings.TrimRight(line, " \t\n")
		line = oneLine(line)
		if line == "" {
			continue
		}
		isFence := strings.Count(line, "```")%2 == 1
		fenced = fenced != isFence
		item, listed := wording.CutListMarker(line)
		heading := wording.IsHeading(line) || !listed && len(line) < 60 && endsInColon(line)
		rank := Prose
		switch {
		case line == event.PasteStart || line == event.PasteEnd:
			rank = Frame
		case isAssignment && !isFence && (fenced || line[0] == '|' || !listed && raw[0] == ' '):
			rank = Detail
		case fenced || isFence || line[0] == '|' || !strings.ContainsFunc(line, isLetterOrDigit) || !slices.Contains(typed, raw) && !listed && !heading && wording.LooksPasted(raw):
			rank = Filler
		case strs.HasAnyPrefix(strings.ToLower(item), "[x]", "✅", "~~"):
			rank = Filler
		case heading:
			underRules = headsRules(line)
			rank = Step
		case underRules && listed:
			rank = Rule
		case listed && raw[0] != ' ' && (line[0] <= '9' && line[0] >= '0' || strings.HasPrefix(item, "[ ]")):
			rank = Step
		case listed && isAssignment:
			rank = Item
		}
		if rank == Step && s.settled {
			rank = Prose
		}
		parts = append(parts, sentenceParts(line, rank)...)
	}
	if s.channel == CommandText && s.settled { // only its rules may still hold
		for i := range parts {
			if parts[i].Rank == Prose {
				parts[i].Rank = Filler
			}
		}
	} else if len(parts) > 0 {
		frame(parts, s.channel == Approved)
	}
	return parts
}

func endsInColon(line string) bool {
	line = strings.TrimRight(line, "*")
	return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
}

func headsRules(heading string) bool {
	return wording.WordsOf(heading).Has(
		"rules", "constraints", "requirements", "non goals", "out of scope", "guardrails", "notes", "verification", "important", "guidelines", "criteria",
		"regeln", "vorgaben", "reglas", "restricciones", "règles", "contraintes", "regras", "restrições", "regole", "правила", "ограничения", "требования",
	) || strs.ContainsAny(heading, "规则", "規則", "约束", "要求", "注意", "禁止", "ルール", "制約", "要件", "규칙", "제약", "주의")
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sentenceParts splits a line after each sentence, and loses none of its characters.
func sentenceParts(line string, rank Rank) (parts []Part) {
	// A shorter piece is a list's number or an abbreviation, not a sentence.
	const shortest = 12
	for line != "" {
		end := len(line)
		for _, stop := range []string{". ", "? ", "! ", "。", "？", "！"} {
			if i := strings.Index(line[min(shortest, end):end], stop); i >= 0 && rank < Detail {
				end = shortest + i + len(stop)
			}
		}
		part := Part{strings.TrimSpace(line[:end]), rank}
		if rank < Detail && wording.SoundsBinding(wording.Unquoted(part.Text)) {
			part.Rank = Rule
		}
		parts, line = append(parts, part), line[end:]
		if rank == Step {
			rank = Prose // the first sentence names the step
		}
	}
	return parts
}

// frame marks the first two parts and, except in a plan, the last.
func frame(parts []Part, isPlan bool) {
	parts[0].Rank = Frame
	if len(parts) > 1 && (parts[1].Rank != Filler || isPlan && wording.IsHeading(parts[1].Text)) {
		parts[1].Rank = Frame
	}
	if last := &parts[len(parts)-1]; !isPlan && last.Rank != Filler {
		last.Rank = Frame
	}
}
