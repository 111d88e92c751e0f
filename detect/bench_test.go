package detect_test

import (
	"math/rand/v2"
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

// BenchmarkTroubleState shows what NewTroubleState spares a caller that folds a session and asks
// for its findings at each prompt.
func BenchmarkTroubleState(b *testing.B) {
	s, r := story.New(), rand.New(rand.NewPCG(1, 2))
	for range 100 {
		s.Work(r)
	}
	var events []transcript.Event
	read(b, s.Transcript(), &transcript.Cursor{}, func(e *transcript.Event) { events = append(events, *e) })
	settings := config.Defaults()
	run := func(name string, newState func(*config.Thresholds) *detect.State) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				session := detect.Session{State: newState(&settings.Thresholds), Settings: &settings}
				for i := range events {
					if session.State.Fold(&events[i]); events[i].Kind == transcript.KindPrompt {
						session.Findings()
					}
				}
			}
		})
	}
	run("whole", detect.NewState)
	run("trouble", detect.NewTroubleState)
}
