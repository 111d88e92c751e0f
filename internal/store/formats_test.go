package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/store/notes"
	"sessionhealth/transcript"
)

// The files in testdata/formats/1 are version 1 of each format, as a release wrote it. They never
// change: a new version adds a folder, and every folder must keep opening.
func sample(name string) string { return filepath.Join("..", "..", "testdata", "formats", "1", name) }

func foldSample(t *testing.T, session detect.Session) (cursor transcript.Cursor) {
	t.Helper()
	f, err := transcript.Open(sample("transcript.jsonl"))
	must(t, err)
	defer f.Close()
	must(t, f.Read(t.Context(), &cursor, session.State.Fold))
	return cursor
}

func TestFormat1IsFoundWhereItWasPut(t *testing.T) {
	s := &Store{Dirs: config.Dirs{Project: "/home/dev/shop", State: "/state"}}
	want(t, filepath.ToSlash(string(s.Checkpoints().Thread("My Docs"))), "/state/projects/shop-910346c50cbfa5f6/threads/my-docs-1a71d86b.json")
}

func TestFormat1LedgerStillSettlesItsAlerts(t *testing.T) {
	s := newStore(t)
	put(t, s.sessionFile("a", ledgerFile), content(sample("ledger.jsonl")))
	ledger, err := s.Ledgers().Read("a", nil)
	must(t, err)
	want(t, ledger.Project, "/home/dev/shop")

	session := detect.Session{Settings: new(config.Defaults())}
	session.State = detect.NewState(&session.Settings.Thresholds)
	want(t, foldSample(t, session).Origin, ledger.Origin)
	// The agent can handle this loop, so the person hears nothing of it at the turn's end.
	for moment, alerts := range map[detect.Moment]int{detect.AtPrompt: 1, detect.AtStop: 0} {
		session.Ledger = nil
		fresh := session.Decide(detect.Run{Moment: moment})
		want(t, len(fresh.Alerts), alerts)
		want(t, len(fresh.Log) > 0, true)
		session.Ledger = ledger.Marks
		d := session.Decide(detect.Run{Moment: moment})
		want(t, len(d.Alerts)+len(d.Log), 0)
	}
	want(t, session.Pressure().WindowSource, "host")
}

func TestFormat1Log(t *testing.T) {
	records, err := ReadLog(sample("session-health.log"), "5e551011-0000-4000-8000-00000000c0de", 9)
	must(t, err)
	want(t, len(records), 3)
	want(t, records[0].Detail, "Bash `make` failed 3 times with no change between")
}

func TestTheLogOfTheCatalystHooks(t *testing.T) {
	records, err := ReadLog(sample("catalyst.log"), "", 9)
	must(t, err)
	want(t, records, []Detection{
		{Time: "2026-02-19T04:48:00Z", SessionID: "unknown", Pattern: "repeated-tool-call", Detail: `Bash:echo "hi"`, Recipe: "Try something else."},
		{Time: "2026-02-19T04:47:03Z", SessionID: "", Pattern: "context-warn", Detail: "~110555 tokens used", Recipe: ""},
	})
}

func TestFormat1CheckpointNotesAndMemory(t *testing.T) {
	facts := []string{"CONSTRAINT: Never change the schema.", "ID: ticket 7"}
	c, err := Slot(sample("checkpoint.json")).Load()
	must(t, err)
	want(t, c.Given, detect.Brief{Pending: []string{"Add a rule"}})
	want(t, c.Brief, detect.Brief{
		Goal: "Fix the build. Never change the schema.", Branch: "main", Facts: facts, Decisions: []string{"I chose make because it is installed."},
		Pending: []string{"Add a rule"}, Unresolved: []string{"Bash `make` failed"}, Files: []string{"/home/dev/shop/a.go"},
	})
	released, err := notes.Facts("notes.md", content(sample("notes.md")))
	must(t, err)
	want(t, released, facts)

	s := newStore(t)
	put(t, filepath.Join(s.Dirs.Project, "memory", "2026-03-02.md"), content(sample("memory.md")))
	path, err := s.Checkpoints().AppendMemory(filepath.Join(s.Dirs.Project, "memory"), noon, "entry\n")
	must(t, err)
	want(t, content(path), content(sample("memory.md"))+"\nentry\n")
}

func TestFormat1HistoryFaultsAndReceipt(t *testing.T) {
	s := newStore(t)
	put(t, string(s.History()), content(sample("trend.db")))
	must(t, s.History().Add(t.Context(), "new", "auto", "/t.jsonl", &detect.Audit{}, noon))
	rows, err := s.History().Latest(t.Context(), 9)
	must(t, err)
	want(t, fmt.Sprint(len(rows), " ", rows[1].Trigger, " ", rows[1].TranscriptPath), "2 auto /home/dev/session.jsonl")

	put(t, s.Diagnostics().FaultsFile(), content(sample("faults.jsonl")))
	want(t, strings.Contains(s.Diagnostics().Faults()[0].Message, "neither session_id"), true)
	put(t, s.Receipts().file("f"), content(sample("receipt.json")))
	want(t, s.Receipts().Load("f"), []string{"/permissions/allow"})
}

func TestFormat1OriginsStillTakeBackWhatWasRewound(t *testing.T) {
	s := newStore(t)
	put(t, s.sessionFile("a", originsName), content(sample("origins.json")))
	origins, err := s.Checkpoints().Origins("a")
	must(t, err)
	saved := detect.Brief{Facts: []string{"CONSTRAINT: Never change the schema.", "ID: ticket 7", "added by hand"}, Pending: []string{"Add a rule"}}

	session := detect.Session{Settings: new(config.Defaults())}
	session.State = detect.NewState(&session.Settings.Thresholds)
	before := origins.InForce(session, &detect.Brief{}, saved)
	want(t, append(before.Facts, before.Pending...), []string{"added by hand"})

	foldSample(t, session)
	after := origins.InForce(session, new(session.Brief()), saved)
	want(t, after.Facts, saved.Facts)
	want(t, after.Pending, saved.Pending)
}

func TestFormat1Predecessor(t *testing.T) {
	const id = "5e551011-0000-4000-8000-00000000c0de"
	s := newStore(t)
	put(t, s.sessionFile("a", "predecessor.json"), content(sample("predecessor.json")))
	cleared, found := s.Clears().Predecessor("a")
	want(t, found, true)
	want(t, cleared, Cleared{SessionID: id, TranscriptPath: "/home/dev/.claude/projects/-home-dev-shop/" + id + ".jsonl"})
}
