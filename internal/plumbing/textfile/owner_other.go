//go:build !unix

package textfile

import (
	"io/fs"
	"os"
)

// On Windows a new file takes its access rights from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

func hasOtherNames(fs.FileInfo) bool { return false }
