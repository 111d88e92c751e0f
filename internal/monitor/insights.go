package monitor

import (
	"context"

	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/survey"
)

// Insights compares the sessions of a period, in the project or in every project.
func (m *Monitor) Insights(ctx context.Context, scope insights.Scope) (*survey.Result, error) {
	return m.Survey().Insights(ctx, scope)
}

// Survey returns a view of all the person's sessions.
func (m *Monitor) Survey() *survey.Survey {
	return &survey.Survey{Settings: &m.Settings, Store: &m.Store, Env: m.env, Progress: m.Progress}
}
