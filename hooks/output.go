package hooks

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"sessionhealth/detect"
)

// output is what a hook has to say. The zero value says nothing.
type output struct {
	agent  string
	person []string
	// plain is printed as it is, and block stops the host. Only PreCompact uses them.
	plain, block string
}

func fromAlerts(alerts []detect.Alert, notices ...string) (out output) {
	for _, a := range alerts {
		out.agent += a.Agent
		out.person = append(out.person, a.Person)
	}
	out.person = append(out.person, notices...)
	return out
}

type wireOutput struct {
	Decision      string        `json:"decision,omitempty"`
	Reason        string        `json:"reason,omitempty"`
	SystemMessage string        `json:"systemMessage,omitempty"`
	Specific      *wireSpecific `json:"hookSpecificOutput,omitempty"`
}

type wireSpecific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

func (o output) encode(event string) []byte {
	wire := wireOutput{SystemMessage: strings.Join(slices.DeleteFunc(o.person, func(s string) bool { return s == "" }), "\n")}
	if o.agent != "" {
		wire.Specific = &wireSpecific{event, o.agent}
	}
	if o.block != "" {
		wire.Decision, wire.Reason = "block", o.block
	}
	if wire == (wireOutput{}) {
		return []byte(o.plain)
	}
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(wire) != nil {
		return nil
	}
	return buf.Bytes()
}
