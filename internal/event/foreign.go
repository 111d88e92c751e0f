package event

// The lines that stand around what the person pasted into a prompt, on a host that tells.
const (
	PasteStart = "[pasted text]"
	PasteEnd   = "[end of pasted text]"
)

// Saved is an output that the host wrote to a file, because it was too large for the context.
type Saved struct {
	// Name is the file's, with no folder. It is read from the output, and so is not safe to quote.
	Name string
	// Start is as much of the output as the transcript holds besides the preview. It may be empty.
	Start string
}
