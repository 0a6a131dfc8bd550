// Command survey sums up xcheck's verdicts for `make demo`, `make cases`, `make faults` and `make corpus`.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"xcheck/driver/data/report"
)

func main() {
	var commands struct {
		Verdicts verdictsCommand `cmd:"" help:"Print a line for each target of the JSON report on standard input."`
		Cases    casesCommand    `cmd:"" help:"Score xcheck on a directory of cases with known answers."`
		Faults   faultsCommand   `cmd:"" help:"Score this checkout's search by its work to the first failure of known faults."`
		Corpus   corpusCommand   `cmd:"" help:"Build and run a directory, and print verdicts, reasons, times and figures."`
	}
	command := kong.Parse(&commands)
	command.FatalIfErrorf(command.Run())
}

type verdictsCommand struct{}

func (verdictsCommand) Run() error {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	run, err := report.Decode(data)
	if err != nil {
		return err
	}
	for r, target := range run.Targets() {
		fmt.Println(r.Source, target.Target, verdict(target))
	}
	return nil
}

// verdict leaves out witnesses and counts, which a better search may change.
func verdict(target *report.Target) string {
	words := []string{string(target.Conclusion)}
	for _, issue := range target.Issues {
		words = append(words, string(issue.Category)+"/"+issue.Cause)
	}
	return strings.TrimSpace(strings.Join(append(words, string(target.ReasonCode)), " "))
}
