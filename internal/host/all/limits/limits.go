// Package limits says what each host allows a model. It stands apart from package all so that the
// rules can ask without linking anything that finds a file or runs a program.
package limits

import (
	"sessionhealth/config"
	"sessionhealth/internal/event"
	claude "sessionhealth/internal/host/claude/limits"
	codex "sessionhealth/internal/host/codex/limits"
	copilot "sessionhealth/internal/host/copilot/limits"
)

// Of returns the limits of the model's host, or else of the default host.
func Of(model event.Model, settings *config.Host) event.Limits {
	switch model.Host {
	case "codex":
		return codex.Of(settings)
	case "copilot":
		return copilot.Of()
	}
	return claude.Of(model, settings)
}
