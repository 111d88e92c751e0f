// Command slowmodel stands in for a model on a system with no shell. It keeps the question in the
// folder that it is given, and answers once a file named answer is there.
package main

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"time"
)

func main() {
	question, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = os.WriteFile(filepath.Join(os.Args[1], "question"), question, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
	for range 600 {
		if answer, _ := os.ReadFile(filepath.Join(os.Args[1], "answer")); len(answer) > 0 {
			_, _ = os.Stdout.Write(answer)
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}
