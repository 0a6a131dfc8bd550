package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/prove"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/output"
	"xcheck/driver/host/record"
	"xcheck/driver/host/render"
)

type proveCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these sources, or those in these directories."`

	Common        commonFlags `embed:""`
	SuggestBounds bool        `help:"Find the largest power of two under which inputs are safe, as requires lines to paste."`
	Runtime       string      `placeholder:"MODULE" help:"Prove this built module, exactly as it is, in place of the source."`
	Entry         entries     `placeholder:"A=B" help:"Compare the model's function A with the export B. Repeatable."`
	MaxInt        bound       `placeholder:"N" help:"Prove only for inputs whose integers are within ±N."`
	AllowStale    *bool       `help:"Compare with a model that is behind its source."`
	Strict        bool        `help:"Exit 2 if anything is unknown or unsupported, and not waived."`
	Record        reportFile  `placeholder:"FILE" help:"Write an evidence record, as an in-toto Statement."`
	TimeLimit     positive    `placeholder:"SEC" help:"About how long the solver may work on one function (default 10)."`
	VerifyTimeout positive    `placeholder:"MS" default:"300000" help:"Limit for each start of Dafny (default 300000)."`
	Config        string      `placeholder:"FILE" help:"Settings and waivers (default xcheck.toml, if there is one)."`
}

func (*proveCommand) Help() string {
	return `Shows that the JavaScript of each function equals its model on every input that meets requires, or finds an input on which it differs or leaves the safe integers. Exits 1 if a function is disproved.

Without a harness it builds one in the user cache.

Examples:

	xcheck prove
	xcheck prove src/billing.ts --only total --suggest-bounds
	xcheck prove src/billing.ts --runtime dist/billing.min.js --strict --record proof.json`
}

func (c *proveCommand) Run(ctx context.Context) error {
	settings, err := loadConfig(c.Config)
	if err = cmp.Or(err, c.Record.check(output.Record)); err != nil {
		return err
	}
	return withCache(ctx, func() error {
		bar := render.NewProgress(os.Stderr, "steps", 0)
		proofs, err := prove.Run(ctx, prove.Options{
			Config: settings, SuggestBounds: c.SuggestBounds, Progress: bar,
			Flags: config.Options{
				Runtime: c.Runtime, Entries: c.Entry.exports, MaxInt: c.MaxInt.value, AllowStale: c.AllowStale,
			},
			Build: builder.Options{
				Harness: c.Common.Harness, Paths: c.Paths, Only: c.Common.Only, Jobs: c.Common.jobs(), NoVerify: given(c.Common.NoVerify),
				TimeLimit: int(c.TimeLimit), VerifyTimeout: c.VerifyTimeout.milliseconds(),
			},
		})
		bar.Close()
		if err != nil {
			return err
		}
		err = writeRecord(c.Record, func() (*record.Statement, error) { return proofs.Record(ctx, version) })
		if err = errors.Join(err, show(c.Common.JSON, proofs, proofs.Lines())); err != nil {
			return err
		}
		return exitCode(proofs.ExitCode(c.Strict))
	})
}

// show prints a document as JSON, or else its lines.
func show(asJSON bool, document any, lines []string) error {
	if asJSON {
		return report.Encode(os.Stdout, document)
	}
	for _, line := range lines {
		if _, err := fmt.Println(jsvalue.Printable(line)); err != nil {
			return err
		}
	}
	return nil
}

// writeRecord does nothing for an empty path.
func writeRecord(path reportFile, state func() (*record.Statement, error)) error {
	if path == "" {
		return nil
	}
	statement, err := state()
	if err != nil {
		return fmt.Errorf("no record was written: %w", err)
	}
	if err := statement.Place(string(path)); err != nil {
		return err
	}
	return path.write(output.Record, func(w io.Writer) error { return report.Encode(w, statement) })
}
