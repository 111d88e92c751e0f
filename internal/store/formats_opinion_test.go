package store

import (
	"testing"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/event"
)

func TestFormat1OpinionsStillNameTheirTurn(t *testing.T) {
	file := newStore(t).Opinions("a")
	put(t, file.path, content(sample("opinions.jsonl"))+`{"v":1,"state":"answ`)
	want(t, file.Spent(), &Spent{Requests: 2, USD: 0.25, Unpriced: 1})
	want(t, file.Recent()[3].Fault, "the answer was not of the form that was asked for")
	won, err := file.Claim(Opinion{State: Asked, ID: 1856107593})
	must(t, err)
	want(t, won, false)

	session := detect.Session{Settings: new(config.Defaults())}
	session.State = detect.NewState(&session.Settings.Thresholds)
	foldSample(t, session)
	for _, o := range Answers(file.All()) {
		session.State.Fold(&event.Event{Kind: event.KindOpinion, Opinion: &o})
	}
	want(t, session.Findings()[0].Detail, `another model thinks the work is unverified: "The build was never seen to pass"`)
}

func TestFormat1TabKeepsItsDayAndItsPause(t *testing.T) {
	file, day := newStore(t).Tab(), time.Date(2026, 12, 30, 12, 0, 0, 0, time.UTC)
	put(t, file.path, content(sample("asked.json")))
	spent, tab := Spent{Requests: 2, USD: 0.25, Unpriced: 1}, file.Read(day)
	want(t, []Spent{tab.Today, tab.Total}, []Spent{spent, spent})
	want(t, tab.Started, 2)
	pause := tab.Pauses["a4fc7770"]
	want(t, pause.Until.Sub(pause.Time), 2*time.Minute)

	must(t, file.Update(day.AddDate(0, 0, 1), func(tab *Tab) error {
		want(t, []Spent{tab.Today, tab.Total}, []Spent{{}, spent})
		return nil
	}))
}
