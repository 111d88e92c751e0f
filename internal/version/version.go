// Package version says which build of session-health this is.
package version

import (
	"runtime/debug"
	"sync"
)

// String returns the module version that Go stamped into the binary: the tag for a release,
// a pseudo-version for any other commit, and "devel" for a build outside version control.
var String = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
})
