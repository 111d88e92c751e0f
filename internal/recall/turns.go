package recall

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// turnLength is how long a search indexes before it lets a waiting one have the index.
	turnLength = time.Second
	// turnWait is how long a search waits for its turn before it answers from what there is.
	turnWait = 3 * turnLength
)

var (
	errBusy     = errors.New("another process has the index")
	errTurnOver = errors.New("the turn is over")
)

// inTurn runs work while no other process writes to the index at path. Whoever waits for the index
// holds the queue's lock, so a process that has just had a turn cannot take the next one too.
func inTurn(ctx context.Context, path string, wait time.Duration, work func() error) error {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	queue, turn := flock.New(stem+"-queue.lock", flock.SetPermissions(0o600)), flock.New(stem+".lock", flock.SetPermissions(0o600))
	defer turn.Close()
	const retry = 2 * time.Millisecond
	_, err := queue.TryLockContext(waiting, retry)
	if err == nil {
		_, err = turn.TryLockContext(waiting, retry)
	}
	switch _ = queue.Close(); {
	case err == nil:
		return work()
	case ctx.Err() == nil && waiting.Err() != nil:
		return errBusy
	}
	return err
}
