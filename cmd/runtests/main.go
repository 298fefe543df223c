// Runtests runs "go test" with its arguments, and ends with a count of the tests that were
// skipped and how to get each. Plain "go test" shows a skipped test as it does one that passed.
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
)

func main() {
	log.SetFlags(0)
	cmd := exec.Command("go", append([]string{"test", "-json"}, os.Args[1:]...)...)
	cmd.Stderr = os.Stderr
	events, err := cmd.StdoutPipe()
	if err != nil {
		log.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	err = report(os.Stdout, events)
	if err := errors.Join(err, cmd.Wait()); err != nil {
		log.Fatal("go test: ", err)
	}
}
