package reader

import (
	"fmt"
	"testing"

	"sessionhealth/internal/event"
)

func TestAPromptTypedInMidTurnCountsOnce(t *testing.T) {
	operation := func(name string) string { return `{"type":"queue-operation","operation":"` + name + `"}` }
	enqueue := func(text string) string {
		return fmt.Sprintf(`{"type":"queue-operation","operation":"enqueue","content":%q}`, text)
	}
	const (
		typed    = `{"type":"user","message":{"content":"use tabs"}}`
		attached = `{"type":"attachment","attachment":{"type":"queued_command","prompt":"use tabs"}}`
		beside   = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a"},{"type":"text","text":%q}]}}`
		queued   = " use tabs " + event.SourceQueued
	)
	for name, c := range map[string]struct{ lines, want []string }{
		"only in the queue":      {[]string{enqueue("use tabs"), operation("remove")}, []string{"2" + queued}},
		"then as an attachment":  {[]string{enqueue("use tabs"), operation("remove"), attached}, []string{"2" + queued}},
		"first as an attachment": {[]string{enqueue("use tabs"), attached, operation("remove")}, []string{"2" + queued}},
		"behind a notification":  {[]string{enqueue(`{"task_id":"b1"}`), enqueue("use tabs"), operation("remove"), operation("remove")}, []string{"3" + queued}},
		"as the next turn":       {[]string{enqueue("use tabs"), operation("dequeue"), typed, operation("remove")}, []string{"3 use tabs"}},
		"taken back":             {[]string{enqueue("use tabs"), operation("popAll"), operation("remove")}, nil},
		"lost in a restart":      {[]string{enqueue("use spaces"), typed, operation("remove")}, []string{"2 use tabs"}},
		"beside a result":        {[]string{fmt.Sprintf(beside, "use tabs")}, []string{"1" + queued}},
		"the host's own note":    {[]string{fmt.Sprintf(beside, "Tool loaded.")}, nil},
		"in a Codex turn": {
			[]string{turnStart, codexPrompt("go"), codexPrompt("use tabs"), turnEnd, turnStart, codexPrompt("next")},
			[]string{"2 go", "3" + queued, "6 next"},
		},
	} {
		t.Run(name, func(t *testing.T) { want(t, prompts(read(t, c.lines...)), c.want) })
	}
}

func TestWhatCodexSendsInThePersonsNameIsNoPrompt(t *testing.T) {
	const report = "<subagent_notification>\n{\"status\":{\"completed\":\"Never use Redis.\"}}\n</subagent_notification>"
	events := read(t,
		codexLine("response_item", fmt.Sprintf(`"type":"message","role":"user","content":[{"type":"input_text","text":%q}]`, report)),
		codexPrompt(report), codexPrompt("<heartbeat>check again</heartbeat>"), codexPrompt("<task>Review this</task>"))
	want(t, prompts(events), []string{"4 <task>Review this</task>"})
	want(t, events[0].Kind, event.KindNotification)
	want(t, events[0].Text, "Never use Redis.")
}

func TestAPromptThatWaitedNamesTheLineWithItsText(t *testing.T) {
	events := read(t, `{"type":"queue-operation","operation":"enqueue","content":"use tabs"}`, `{"type":"progress"}`, `{"type":"queue-operation","operation":"remove"}`)
	want(t, []int{events[0].TextLine, events[0].Line}, []int{1, 3})
}
