package files

import (
	"os"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/plumbing/textfile"
)

// A Registration is what one scope of one host holds of ours.
type Registration struct {
	Host, Scope string
	// Reinstall is the command that fixes the registration.
	Reinstall string
	// From is the folder in which the install was made, if that is not this one. Server and Hooks
	// then hold only what reaches this folder, and Extend says how to get the rest.
	From, Extend string
	// Server is the server's program, and Hooks the program for each event.
	Server string
	Hooks  map[string]string
	// StopSeconds is the timeout of the Stop hook, or 0.
	StopSeconds int
	// Plugin is set if our plugin is enabled, which brings both.
	Plugin bool
	// Originals names the files that still run the catalyst hooks.
	Originals []string
	// Since is when the file that holds the hooks was last changed.
	Since time.Time
	// Broken holds the errors of files that do not parse.
	Broken []error
	// Misencoded says of each file that we can read, but the host cannot, why that is.
	Misencoded []string
}

// Found reports whether the scope holds anything of ours.
func (r *Registration) Found() bool {
	return r.Server != "" || len(r.Hooks) > 0 || r.Plugin || r.From != ""
}

func (r *Registration) String() string { return r.Host + ", " + r.Scope + " scope" }

// Peek reads a host's JSON file for what it says. One that does not parse says nothing.
func Peek(path string) (jsonfile.Node, error) {
	doc, err := jsonfile.Load(path, MaxFile, jsonfile.Strict)
	if err != nil {
		return jsonfile.Node{}, err
	}
	return doc.Root(), nil
}

// Load is Peek, and records a file that does not parse.
func (r *Registration) Load(path string) jsonfile.Node {
	root, err := Peek(path)
	if err != nil {
		r.Broken = append(r.Broken, err)
	}
	return root
}

// CheckEncoding records a file that is saved in an encoding that the host passes over in silence.
func (r *Registration) CheckEncoding(path string, hostReads func(textfile.Encoding) bool) {
	f, _, err := textfile.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	head := make([]byte, 4)
	n, _ := f.Read(head)
	if encoding := textfile.Detect(head[:n]); !hostReads(encoding) {
		how := "with a byte-order mark"
		if encoding.Wide() {
			how = "as UTF-16"
		}
		r.Misencoded = append(r.Misencoded, path+" is saved "+how+", so the host cannot read it")
	}
}

// ReadHooks records the hooks that a file registers, and returns the whole file.
func (m *Machine) ReadHooks(r *Registration, path string) (root jsonfile.Node) {
	root, r.Hooks = r.Load(path), map[string]string{}
	r.StopSeconds = m.StopTimeout(path)
	if info, err := os.Stat(path); err == nil {
		r.Since = info.ModTime()
	}
	for _, event := range root.Get("hooks").Members() {
		for _, handler := range handlersOf(root, event.Key) {
			if program, ours := m.handlerProgram(handler); ours {
				r.Hooks[event.Key] = program
			} else if strings.Contains(handler.Get("command").Text(), "-session-health.sh") && !slices.Contains(r.Originals, path) {
				r.Originals = append(r.Originals, path)
			}
		}
	}
	return root
}
