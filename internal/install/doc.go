// Package install drives `install`, `uninstall` and `doctor`. It does what is the same for every
// host, and leaves the rest to the host's files.Setup. It never branches on which host it is.
package install
