package store

import (
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
)

func TestFormat1LedgerKeepsItsMutesAndItsBudget(t *testing.T) {
	s := newStore(t)
	put(t, s.sessionFile("a", ledgerFile), content(sample("ledger-spending.jsonl")))
	ledger, err := s.Ledgers().Read("a", nil)
	must(t, err)
	want(t, []bool{ledger.Marks.Muted("same-error"), ledger.Marks.Muted("cache-miss")}, []bool{true, false})

	session := detect.Session{Settings: new(config.Defaults())}
	session.State, session.Settings.BudgetUSD = detect.NewState(&session.Settings.Thresholds), 0.0001
	foldSample(t, session)
	want(t, len(session.DecideBudget(detect.Run{}).Alerts), 1)
	session.Ledger = ledger.Marks
	want(t, len(session.DecideBudget(detect.Run{}).Alerts), 0)
}
