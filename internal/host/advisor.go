package host

// Advisor is a host that can say where a person changes what it loads.
type Advisor interface {
	// InstructionsFile returns the file in which a project's standing instructions are kept, or
	// with everywhere that of the person's own.
	InstructionsFile(everywhere bool) string
	// LoadedInstructions returns patterns for all the files of instructions that the host loads: those
	// of a project, or with everywhere the person's own.
	LoadedInstructions(everywhere bool) []string
	// CommandFiles returns the files in which a person could have defined a slash command: those of
	// a project, or with everywhere their own.
	CommandFiles(name string, everywhere bool) []string
	// TurnOff returns the settings that stop the host from loading some servers or skills, and the
	// file to put them in. kind is that of an event.Part.
	TurnOff(kind string, names []string, everywhere bool) (file, settings string)
	// CanTurnOff reports whether TurnOff works for one of them.
	CanTurnOff(kind, name string) bool
}

// Commander is an Advisor on which a person can save a request, and then call it by a name.
type Commander interface {
	// NewCommand returns the file that would hold a request, its content, and what the person then
	// types. With arguments, the request is followed by whatever they type after that.
	NewCommand(name, request string, arguments, everywhere bool) (file, content, call string)
}

// Skill returns the text of a skill that holds a request, for the person to call.
func Skill(name, call, request string) string {
	return "---\nname: " + name + "\ndescription: Use only when the user names " + call + ".\n---\n" + request
}

// ServerLocator is an Advisor on which a server can be turned off only in the file that sets it up.
type ServerLocator interface {
	// LocateServer takes a server's name as its tools spell it, and returns that file and the name
	// there. read gives the text of a file, named as an Advisor names them.
	LocateServer(name string, read func(file string) string) (file, ownName string, found bool)
}

// PartSender is an Advisor that goes on sending a part of what TurnOff has turned off.
type PartSender interface {
	// StillSends reports whether that is so for what came with an event of this source.
	StillSends(source string) bool
}
