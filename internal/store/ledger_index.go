package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/marks"
)

// A fork finds its parent through an index, so that its cost does not grow with the number of
// sessions. The folder "conversations" has a file for each conversation, which names its sessions.
// The first release kept no index, so its ledgers are listed once in the file "earlier".
const (
	earlierFile = "earlier"
	earlierDone = "done\n"
	// earlierBudget is how long one hook works on that list. The next hook goes on from there.
	earlierBudget = 400 * time.Millisecond
	// maxRelatives bounds the ledgers that a fork reads. A fork holds what it took over itself,
	// so the first session and the latest ones stand for the rest.
	maxRelatives = 16
)

func (ls Ledgers) conversationFile(name string) string {
	return filepath.Join(ls.s.Dirs.State, "conversations", name)
}

func originName(origin uint64) string { return fmt.Sprintf("%016x", origin) }

func (ls Ledgers) addToConversation(origin uint64, session string) error {
	path := ls.conversationFile(originName(origin))
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return unwritable(err)
	}
	return appendLines(path, []byte(fileName(session)+"\n"))
}

// Related returns the marks of the other sessions of a conversation, each once. If they
// could not be looked up yet, it reports false, and a later call may do better.
func (ls Ledgers) Related(origin uint64, session string) (related detect.Ledger, known bool) {
	names, complete := ls.earlierSessions(origin, time.Now().Add(earlierBudget))
	index, _, _ := textfile.Read(ls.conversationFile(originName(origin)), maxFile)
	names = slices.DeleteFunc(append(names, strings.Fields(string(index))...), func(name string) bool { return name == fileName(session) })
	if len(names) > maxRelatives {
		names = slices.Delete(names, 1, len(names)-maxRelatives+1)
	}
	seen := map[string]bool{}
	for _, name := range names {
		l, err := ls.readIn(name)
		if err != nil || l.Origin != origin {
			continue
		}
		for _, m := range l.Marks {
			// These are the fields that a fork changes as it takes a mark over.
			same := m
			same.Muted, same.Chars, same.Run = false, 0, 0
			if key := string(marks.Encode([]detect.Mark{same})); !seen[key] {
				seen[key] = true
				related = append(related, m)
			}
		}
	}
	return related, complete || len(related) > 0
}

// earlierSessions returns a conversation's sessions from before there was an index.
func (ls Ledgers) earlierSessions(origin uint64, deadline time.Time) (names []string, complete bool) {
	path := ls.conversationFile(earlierFile)
	list, _, _ := textfile.Read(path, maxFile)
	if !isComplete(list) {
		_ = ls.s.locked(path+".lock", func() error {
			list, _, _ = textfile.Read(path, maxFile)
			if isComplete(list) {
				return nil
			}
			more := ls.listEarlier(list, deadline)
			list = slices.Concat(list, []byte("\n"), more)
			return appendLines(path, more)
		})
	}
	prefix := []byte(originName(origin) + " ")
	for line := range bytes.Lines(list) {
		if name, found := bytes.CutPrefix(line, prefix); found {
			names = append(names, string(bytes.TrimSpace(name)))
		}
	}
	return names, isComplete(list)
}

func isComplete(list []byte) bool { return string(lastLine(list))+"\n" == earlierDone }

func lastLine(list []byte) []byte {
	list = bytes.TrimSpace(list)
	return list[bytes.LastIndexByte(list, '\n')+1:]
}

// listEarlier returns the next lines of the list: the origin and name of each session, in the
// order of their names. It lists at least one, whatever the deadline.
func (ls Ledgers) listEarlier(list []byte, deadline time.Time) (more []byte) {
	_, last, _ := strings.Cut(string(lastLine(list)), " ")
	entries, _ := os.ReadDir(filepath.Join(ls.s.Dirs.State, "sessions"))
	for _, entry := range entries {
		if entry.Name() <= last {
			continue
		}
		if more != nil && time.Now().After(deadline) {
			return more
		}
		more = fmt.Appendf(more, "%s %s\n", originName(ls.originIn(entry.Name())), entry.Name())
	}
	return append(more, earlierDone...)
}

// originIn reads only the start of a ledger, since the origin is known by the end of the first turn.
func (ls Ledgers) originIn(folder string) uint64 {
	file, _, err := textfile.Open(ls.fileIn(folder))
	if err != nil {
		return 0
	}
	defer file.Close()
	head, _ := readHead(file)
	var l marks.Content
	for line := range bytes.Lines(head) {
		if bytes.Contains(line, []byte(`"origin"`)) {
			l.Decode(line)
		}
	}
	return l.Origin
}
