package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/host"
	"sessionhealth/internal/insights/habits"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// addInstructions reads the project's files of instructions that some hosts load.
func (l *look) addInstructions(b *batch, advisors []host.Advisor) {
	root, err := filepath.EvalSymlinks(b.project)
	if err != nil {
		return
	}
	var patterns, read []string
	for _, advisor := range advisors {
		patterns = append(patterns, advisor.LoadedInstructions(false)...)
	}
	for _, name := range l.scope.Instructions(root, patterns) {
		path, err := filepath.EvalSymlinks(filepath.Join(root, name))
		if err != nil || slices.Contains(read, path) {
			continue
		}
		if !repo.Within(root, path) {
			l.warn(problem.New("%s leads outside its project, so no model is shown it", filepath.Join(b.project, name)))
			continue
		}
		text, _, err := textfile.Read(path, largestFile)
		info, statErr := os.Stat(path)
		if l.warn(cmp.Or(err, statErr)); err != nil || statErr != nil {
			continue
		}
		file := habits.Instructions{Name: untrusted.Identifier(name, 200), Text: string(text), Modified: info.ModTime()}
		l.date(&file, path, b.own.Transcript)
		read, b.Instructions = append(read, path), append(b.Instructions, file)
	}
	// A file that is not there yet has no lines, so all that it gets are known to be new.
	for _, advisor := range advisors {
		if path := filepath.Join(root, advisor.InstructionsFile(false)); !slices.Contains(read, path) && !textfile.IsLink(path) {
			l.warn(l.Store.Habits().SetLines(path, b.own.Transcript, nil))
		}
	}
}

// date works out which lines have come since an earlier run. Without that, a rule that the person has
// just added on our advice would be reported as written and still broken.
func (l *look) date(file *habits.Instructions, path, transcript string) {
	before, seen := l.Store.Habits().Lines(path)
	added := map[uint32]int64{}
	for _, line := range before {
		added[line.Key] = line.Added
	}
	var now []store.SeenLine
	file.Added = map[uint32]time.Time{}
	for text := range strings.Lines(file.Text) {
		key := habits.LineKey(text)
		at, known := added[key]
		if seen && !known {
			at = file.Modified.Unix()
		}
		if now = append(now, store.SeenLine{Key: key, Added: at}); at != 0 {
			file.Added[key] = time.Unix(at, 0)
		}
	}
	l.warn(l.Store.Habits().SetLines(path, transcript, now))
}
