package watch

import (
	"context"
	"fmt"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/store"
)

func (w *Watch) terminal() string {
	if namer, ok := hosts.Named(w.in.Host).(host.TerminalNamer); ok {
		return namer.Terminal(w.m.Env())
	}
	return ""
}

// HandOver leaves word for the next session in this terminal, if this one is being cleared.
func (w *Watch) HandOver() {
	if !w.in.Cleared {
		return
	}
	cleared := store.Cleared{SessionID: w.s.Key(), TranscriptPath: w.s.Envelope.Session.TranscriptPath}
	// Clearing twice in a row loses nothing.
	if before, _ := w.m.Store.Clears().Predecessor(w.s.Key()); before.SessionID != "" && w.s.Status().Prompts == 0 {
		cleared = before
	}
	w.note(w.m.Store.Clears().HandOver(w.terminal(), cleared))
}

// StartNotice tells the person of a new session which work there is to resume.
func (w *Watch) StartNotice() string {
	terminal := w.terminal()
	if !w.in.Cleared && terminal == "" {
		return w.CheckpointNotice()
	}
	// The hook may be registered twice, and only one of them finds the word that was left. On a host
	// that does not say why a session starts, that word is the only sign of a clear.
	cleared := w.m.Store.Clears().TakeOver(terminal, time.Now())
	if !w.in.Cleared && cleared.SessionID == "" {
		return w.CheckpointNotice()
	}
	if _, known := w.m.Store.Clears().Predecessor(w.s.Key()); !known {
		w.note(w.m.Store.Clears().SetPredecessor(w.s.Key(), cleared))
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	switch work := briefing.ClearedWork(ctx, w.m, w.s); {
	case len(work) == 0:
		return w.CheckpointNotice()
	case w.m.Settings.Alerts == config.AlertsOff:
		return ""
	case len(work) == 1:
		return w.once(fmt.Sprintf(`There is a checkpoint of the session that you cleared ("%s"). To resume it, ask the agent to reground.`, briefing.TitleOf(work[0], 80)))
	default:
		return w.once("To resume a recent session, ask the agent to reground from it: " + briefing.ListWork(work, 30) + ".")
	}
}

// CheckpointNotice tells the person of a new session that there is work to resume.
func (w *Watch) CheckpointNotice() string {
	c, err := w.m.Store.Checkpoints().Latest().Load()
	if !w.note(err) || c == nil || !checkpoint.WorthOffering(&c.Brief, c.Time, time.Now()) || w.m.Settings.Alerts == config.AlertsOff {
		return ""
	}
	return w.once(fmt.Sprintf(`There is a checkpoint from %s ("%s"). To resume it, ask the agent to reground.`,
		c.Time.Local().Format("Mon 15:04"), briefing.TitleOf(c, 80)))
}
