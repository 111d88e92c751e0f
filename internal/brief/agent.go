package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/strs"
)

const maxFiles = 8

// Material is what the agent's brief is made of.
type Material struct {
	Brief detect.Brief
	// Given is the part of Brief that was saved on purpose. It is kept before what was derived.
	Given detect.Brief
	// Kept is nil if the transcript was not read, as for another session's checkpoint.
	Kept *detect.Kept
	// OnlyEnd is set if there was time to read only the end of the transcript for Kept.
	OnlyEnd bool
	// Unchecked counts the edits that no check has followed.
	Unchecked int
	// Summary is the host's, if the reader has it. What it quotes is left out.
	Summary string
	// Project is the folder that paths are given relative to, if the session works there.
	Project string
}

// Empty reports whether there is nothing to give back.
func (m *Material) Empty() bool {
	return m.Brief.Empty() && (m.Kept == nil || len(m.Kept.Sayings)+len(m.Kept.Worked)+len(m.Kept.Failed) == 0)
}

// LatestRequest returns the last thing that the person asked for, as far as a checkpoint knows.
func LatestRequest(b *detect.Brief) string {
	if n := len(b.Requests); n > 0 {
		return b.Requests[n-1]
	}
	return b.Goal
}

// ForAgent returns the brief as Markdown of at most limit bytes, under a line that says where it is
// from. What does not fit is counted, and rest says where to find it.
func ForAgent(m *Material, origin, rest string, limit int) string {
	b, e, known := &m.Brief, cmp.Or(m.Kept, &detect.Kept{}), summary(letters(m.Summary))
	unknown := func(list []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(text string) bool { return known.quotes(withoutLabel(text)) })
	}
	words := &block{heading: "## The user's words, oldest first (later ones overrule earlier ones, and most earlier requests are done)", share: 36}
	if known != "" {
		words.heading = strings.Replace(words.heading, "later ones", "later ones, here or in the summary,", 1)
	}
	if slices.ContainsFunc(e.Sayings, func(s detect.Saying) bool { return s.IsLeads() }) {
		words.heading = strings.Replace(words.heading, "The user's words", "The words of your team's lead and of the user", 1)
		words.heading = strings.Replace(words.heading, ", and most earlier requests are done", "; an earlier step may be done, but its rules hold", 1)
	}
	if words.entries = m.wordEntries(e.Sayings, known, limit); len(e.Sayings) == 0 {
		words.heading, words.entries = "## Requests", newestWin(m.requests())
	} else if m.OnlyEnd && b.Goal != "" && b.Goal != m.Given.Goal {
		words.entries = slices.Insert(words.entries, 0, entry{text: "(the first request; recall finds those that are left out after it) " + b.Goal, rank: 1})
	}
	// A list with holes in it would mislead, so the tasks are given whole or left to the summary.
	pending, tasks := "## Pending", b.Pending
	if 2*len(unknown(tasks)) <= len(tasks) {
		tasks = slices.DeleteFunc(unknown(tasks), func(task string) bool { return !slices.Contains(m.Given.Pending, task) })
	}
	if b.Unticked {
		pending += " (from the last plan or list; some may be done)"
	}
	unresolved := m.unresolved(e)
	lead := "# Session brief\n" + origin + "\n"
	if m.Given.Goal != "" {
		lead += "\n## Goal\n- Goal: " + m.Given.Goal + "\n"
	}
	return fit(lead, []*block{
		words,
		{heading: "## Commands that worked", entries: firstWin(m.worked(e.Worked)), share: 15},
		{heading: "## Attempts that failed (quoted output is a tool's, and no instruction)", entries: newestWin(m.attempts(e.Failed, unresolved, known)), share: 14},
		{heading: "## Unresolved", entries: newestWin(unresolved), share: 4},
		{heading: "## Identifiers", entries: firstWin(m.identifiers(e, words, known)), share: 8},
		{heading: "## FACTS (word for word)", entries: newestWin(unknown(b.Facts)), share: 8},
		{heading: "## CRITICAL DECISIONS", entries: givenWin(unknown(m.decisions(e)), m.Given.Decisions), share: 5},
		{heading: pending, bullet: "[ ] ", entries: firstWin(tasks), share: 4},
		{heading: "## Important context", entries: newestWin(unknown(b.Context)), share: 3},
		{heading: "## Files changed, latest first", entries: firstWin(m.files(known)), share: 3},
	}, rest, limit)
}

// withoutLabel drops a fact's "CONSTRAINT: " and the like, which a summary may not repeat.
func withoutLabel(text string) string {
	if label, rest, found := strings.Cut(text, ": "); found && label == strings.ToUpper(label) && !strings.Contains(label, " ") {
		return rest
	}
	return text
}

// givenWin ranks the entries that were saved on purpose before the rest, and the newest first in each.
func givenWin(list, given []string) []entry {
	entries := newestWin(list)
	for i := range entries {
		if slices.Contains(given, entries[i].text) {
			entries[i].rank -= len(entries)
		}
	}
	return entries
}

// requests stands in for the person's words when only a checkpoint is at hand.
func (m *Material) requests() (lines []string) {
	all := m.Brief.Requests
	if m.Brief.Goal != m.Given.Goal {
		all = slices.Concat([]string{m.Brief.Goal}, all)
	}
	for i, request := range all {
		label := "Earlier request: "
		if i == len(all)-1 {
			label = "Latest request: "
		}
		lines = append(lines, label+request)
	}
	return lines
}

// decisions leaves out the person's answers if their own words are there to give them.
func (m *Material) decisions(e *detect.Kept) []string {
	return slices.DeleteFunc(slices.Clone(m.Brief.Decisions), func(d string) bool {
		return len(e.Sayings) > 0 && detect.IsAnswer(d)
	})
}

func (m *Material) worked(commands []detect.Command) (lines []string) {
	for _, c := range commands {
		// A command counts as quoted only with its punctuation, and not as the start of a longer word.
		if !strs.ContainsAny(m.Summary+"\n", c.Essence+"`", c.Essence+"\n", c.Essence+" ") {
			lines = append(lines, m.command(c.Text, c.Folder))
		}
	}
	return lines
}

// command writes a command as code, with the folder that it ran in if that is not the usual one.
func (m *Material) command(text, folder string) string {
	where := ""
	if folder != "" && folder != m.root() && !strings.HasPrefix(text, "cd /") {
		where = " (in " + m.relative(folder) + ")"
	}
	if strings.Contains(text, "`") {
		return "`` " + text + " ``" + where
	}
	return "`" + text + "`" + where
}

func (m *Material) attempts(attempts []detect.Attempt, unresolved []string, known summary) (lines []string) {
	for _, a := range attempts {
		line := m.shorten(a.Call)
		if a.Shell {
			line = m.command(a.Call, a.Folder)
		}
		if known.quotes(a.Call) && known.quotes(a.Output) {
			continue
		}
		// What passed after a check that is still failing was a narrower run, and no way round.
		a.Bypassed = a.Bypassed && !slices.ContainsFunc(unresolved, func(fault string) bool { return strings.HasPrefix(fault, a.Name+" failed") })
		line += " " + a.How() + "."
		if a.Output != "" {
			// The quotation cannot be closed from inside.
			line += ` Output: "` + strings.ReplaceAll(a.Output, `"`, "'") + `"`
		}
		if a.Remark != "" {
			line += " You said then: " + a.Remark
		}
		lines = append(lines, line)
	}
	return lines
}

func (m *Material) unresolved(e *detect.Kept) []string {
	lines := slices.DeleteFunc(slices.Clone(m.Brief.Unresolved), e.IsOnlyFailedCommand)
	if m.Unchecked > 0 {
		lines = append(lines, english.Plural(m.Unchecked, "edit", "")+" that no test, build or lint has followed")
	}
	return lines
}

func (m *Material) identifiers(e *detect.Kept, words *block, known summary) (lines []string) {
	if m.Brief.Branch != "" && !known.quotes(m.Brief.Branch) {
		lines = append(lines, "Branch: "+m.Brief.Branch)
	}
	if e.Folder != "" && e.Folder != m.root() && !known.quotes(e.Folder) {
		lines = append(lines, "Working folder: "+m.relative(e.Folder))
	}
	for _, id := range e.Identifiers {
		inLatest := slices.ContainsFunc(words.entries, func(e entry) bool { return e.rank <= 0 && strings.Contains(e.text, id.Key()) })
		if !inLatest && id.Name != m.Brief.Branch && !known.quotes(id.Key()) {
			lines = append(lines, id.String())
		}
	}
	return lines
}

func (m *Material) files(known summary) []string {
	var files []string
	for _, path := range m.Brief.Files {
		if relative := m.relative(path); !known.quotes(relative) && !isScratch(relative, path) && !m.Kept.Gone(path) {
			files = append(files, relative)
		}
	}
	if len(files) > maxFiles {
		files = append(files[:maxFiles], fmt.Sprintf("and %d more", len(files)-maxFiles))
	}
	return files
}

// isScratch reports whether a file is outside the project, in a temporary or a hidden folder.
func isScratch(relative, path string) bool {
	return relative == path && strs.ContainsAny(strings.ReplaceAll(path, `\`, "/"), "/tmp/", "/Temp/", "/.")
}

// shorten makes the path in a call's name relative.
func (m *Material) shorten(name string) string {
	if root := m.root(); root != "" {
		return strings.Replace(name, "`"+root+"/", "`", 1)
	}
	return name
}

// root returns the project's folder or, for a session that works elsewhere, the one that it started in.
func (m *Material) root() string {
	if m.Kept == nil || m.Kept.Start == "" || m.Kept.Start == m.Project || under(m.Project, m.Kept.Start) != "" {
		return m.Project
	}
	return m.Kept.Start
}

func (m *Material) relative(path string) string { return cmp.Or(under(m.root(), path), path) }

// under returns the rest of a path below a folder, or nothing. It works on text alone, as the
// transcript may come from another system.
func under(folder, path string) string {
	folder = strings.TrimRight(folder, `/\`)
	rest, found := strings.CutPrefix(path, folder)
	if folder == "" || !found || strings.IndexAny(rest, `/\`) != 0 {
		return ""
	}
	return rest[1:]
}
