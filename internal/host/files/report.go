package files

import (
	"fmt"
	"slices"

	"sessionhealth/internal/untrusted"
)

// How a check came out. Only a fault makes `doctor` fail.
const (
	StatusOK    = "ok"
	StatusWarn  = "warn"
	StatusFault = "fault"
)

// The checks to which both `doctor` and a host add.
const (
	// CheckRegistration is that the server and the hooks are in place.
	CheckRegistration = "registration"
	// CheckCoverage is that they reach a project's sub-folders and worktrees.
	CheckCoverage = "coverage"
)

// Check is one thing that `doctor` looked at.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"mend,omitempty"`
}

// Report is the result of `doctor`.
type Report struct {
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// Add records how a check came out, unless the same has been said already.
func (r *Report) Add(status, check, fix, format string, args ...any) {
	c := Check{check, status, untrusted.Identifier(fmt.Sprintf(format, args...), 1000), untrusted.Identifier(fix, 1000)}
	if !slices.Contains(r.Checks, c) {
		r.Checks = append(r.Checks, c)
	}
	r.Healthy = r.Healthy && status != StatusFault
}

// Reported reports whether a check has had something to say.
func (r *Report) Reported(check string) bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Name == check })
}

// Otherwise passes a check that has had nothing to say.
func (r *Report) Otherwise(check, format string, args ...any) {
	if !r.Reported(check) {
		r.Add(StatusOK, check, "", format, args...)
	}
}
