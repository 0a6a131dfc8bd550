package lsc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/host/toolchain"
	"xcheck/js"
)

var residents sync.Map // of *toolchain.Residents, by tool

// residentsOf returns the processes of js/lsc/main.mjs, or nil for an lsc that is no script of Node's.
func residentsOf(tool *toolchain.Tool) *toolchain.Residents {
	if tool.Entry == "" {
		return nil
	}
	code := sync.OnceValues(func() ([]byte, error) { return joinModules(tool.Entry) })
	found, _ := residents.LoadOrStore(tool, toolchain.NewResidents(func() (*toolchain.Tool, error) {
		joined, err := code()
		if err != nil {
			return nil, err
		}
		return tool.RunningScript("lsc-resident", map[string][]byte{"main.mjs": js.Lsc, "lsc.cjs": joined}, tool.Entry)
	}))
	return found.(*toolchain.Residents)
}

// joinModules returns lsc's own modules as one CommonJS script.
func joinModules(entry string) ([]byte, error) {
	address, _ := json.Marshal((&url.URL{Scheme: "file", Path: entry}).String()) // a string cannot fail
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Packages: api.PackagesExternal,
		Format: api.FormatCommonJS, Platform: api.PlatformNode,
		Define: map[string]string{"import.meta.url": string(address)},
	})
	if len(result.Errors) > 0 {
		return nil, errors.New(result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

// failure is a command of lsc that ended with a status other than 0.
type failure toolchain.Outcome

func (f *failure) Error() string { return fmt.Sprint("exit status ", f.Status) }

// run returns what each command printed.
func run(ctx context.Context, tool *toolchain.Tool, commands [][]string) (outputs [][]byte, err error) {
	for _, command := range commands {
		outcome, err := tool.Run(ctx, residentsOf(tool), toolchain.CommandLine{Args: command})
		if err != nil {
			return nil, err
		}
		if outcome.Status != 0 {
			return nil, new(failure(outcome))
		}
		outputs = append(outputs, []byte(outcome.Stdout))
	}
	return outputs, nil
}

// stderrOf returns what lsc wrote to its standard error before run failed.
func stderrOf(err error) string {
	if failed, hasFailed := errors.AsType[*failure](err); hasFailed {
		return failed.Stderr
	}
	return ""
}
