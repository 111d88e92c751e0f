package store

import (
	"os"
	"path/filepath"
)

// maxDebugBytes bounds the debug log. One older part of that size is kept beside it.
const maxDebugBytes = 1 << 20

// DebugFile returns the path of the log that SESSION_HEALTH_DEBUG turns on.
func (d Diagnostics) DebugFile() string { return filepath.Join(d.s.Dirs.State, "debug.jsonl") }

// AppendDebug adds a record to the debug log, if it can.
func (d Diagnostics) AppendDebug(record []byte) {
	appendDiagnostic(d.DebugFile(), maxDebugBytes, record)
}

// appendDiagnostic adds to a file whose oldest records may be dropped. It takes no lock, since a
// lock may be the thing that is being diagnosed.
func appendDiagnostic(path string, maxBytes int64, record []byte) {
	if !filepath.IsAbs(path) || os.MkdirAll(filepath.Dir(path), dirMode) != nil {
		return
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		_ = os.Rename(path, path+".old")
	}
	_ = appendLines(path, record)
}
