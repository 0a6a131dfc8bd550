// Command xcheck checks that shipped JavaScript behaves like its verified Dafny model.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
)

const version = "0.4.0"

const description = `Checks that shipped JavaScript behaves like its verified Dafny model.

Examples:

	xcheck src/billing.ts         check one file, leaving nothing behind
	xcheck init                   see what a project needs, and write xcheck.toml
	xcheck build src              write a harness, to be checked in
	xcheck run --domain safe      check every function in it
	xcheck --replay 4af699dcda    run one finding again

Exit status: 0 all clean, 1 an issue, 2 anything NOT CHECKED or a usage error.`

// commands is the command line. Each command has a method Run(context.Context) error.
type commands struct {
	Version kong.VersionFlag `short:"v" help:"Print the version."`

	File    fileCommand    `cmd:"" default:"withargs" help:"Build and check one source through the user cache. The word \"file\" may be left out."`
	Init    initCommand    `cmd:"" help:"Find the sources, say what is missing, and write xcheck.toml."`
	Build   buildCommand   `cmd:"" help:"Verify and compile sources into a harness."`
	Run     runCommand     `cmd:"" help:"Check the targets of a harness."`
	Accept  acceptCommand  `cmd:"" help:"Add today's failing findings to xcheck.toml."`
	Watch   watchCommand   `cmd:"" help:"Build and check again on each save."`
	Guard   guardCommand   `cmd:"" help:"Write modules that check their callers against the proof."`
	Mutate  mutateCommand  `cmd:"" help:"Plant faults, to see what the contracts and the search would notice."`
	Prove   proveCommand   `cmd:"" help:"Prove that the JavaScript equals its model."`
	Recheck recheckCommand `cmd:"" help:"Test a saved record against today's files."`
	Merge   mergeCommand   `cmd:"" help:"Join the JSON reports of shards."`
	Recipe  recipeCommand  `cmd:"" help:"Print a CI workflow."`
	Doctor  doctorCommand  `cmd:"" help:"List the tools found, and how to get the missing ones."`
	Clean   cleanCommand   `cmd:"" help:"Empty the user cache."`
}

// exitCode ends a command that has already said all that it has to.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// gcPercent makes collections rarer. xcheck's own heap is small, and most of it is garbage from esbuild.
const gcPercent = 300

// timeToStop is how long a command has, after a signal, to report what it has found. Work that does
// not look at its context is cut off then. Files are replaced whole, and children end with xcheck.
const timeToStop = 1500 * time.Millisecond

func main() {
	debug.SetGCPercent(gcPercent)
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop() // a second signal ends xcheck at once
		time.Sleep(timeToStop)
		complain(context.Canceled)
		os.Exit(report.ExitNotChecked)
	})()

	parser := kong.Must(new(commands),
		kong.Name("xcheck"), kong.Description(description), kong.Vars{"version": version},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.PostBuild(leadWithUsualFlags))
	command, err := parser.Parse(joinDashedValues(parser.Model, args))
	if err != nil {
		complain(err)
		fmt.Fprintln(os.Stderr, "Run `xcheck --help` for usage.")
		return report.ExitNotChecked
	}
	err = command.Run()
	code, ok := errors.AsType[exitCode](err)
	if ok || err == nil {
		return int(code)
	}
	complain(err)
	return report.ExitNotChecked
}

// withCache keeps the cache from being trimmed or cleaned while a command works in it.
func withCache(ctx context.Context, work func() error) error {
	release, err := cache.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// joinDashedValues lets a value that starts with one dash, such as a negative seed, follow its
// flag after a space. One that starts with two needs the = form.
func joinDashedValues(app *kong.Application, args []string) []string {
	takesValue := map[string]bool{}
	for _, command := range app.Children {
		for _, flag := range command.Flags {
			takesValue["--"+flag.Name] = !flag.IsBool()
		}
	}
	args = slices.Clone(args)
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		next := args[i+1]
		if takesValue[args[i]] && strings.HasPrefix(next, "-") && !strings.HasPrefix(next, "--") {
			args = slices.Replace(args, i, i+2, args[i]+"="+next)
		}
	}
	return args
}
