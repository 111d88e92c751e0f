package host

// Advisor is a host that can say where a person changes what it loads.
type Advisor interface {
	// InstructionsFile returns the file in which a project's standing instructions are kept, or
	// with everywhere that of the person's own.
	InstructionsFile(everywhere bool) string
	// CommandFiles returns the files in which a person could have defined a slash command: those of
	// a project, or with everywhere their own.
	CommandFiles(name string, everywhere bool) []string
	// TurnOff returns the settings that stop the host from loading some servers or skills, and the
	// file to put them in. kind is that of an event.Part.
	TurnOff(kind string, names []string, everywhere bool) (file, settings string)
	// CanTurnOff reports whether TurnOff works for one of them.
	CanTurnOff(kind, name string) bool
}
