package toolchain

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"xcheck/driver/host/cache"
)

//go:embed resident.cs
var hookSource []byte

// DafnyResidents returns the residents that run Dafny's command line. It is nil where .NET has no SDK to
// compile resident.cs with, as in Dafny's own archives, or where Dafny does not take that hook.
func DafnyResidents(ctx context.Context, dafny *Tool) *Residents {
	residents, _ := once(ctx, "resident dafny", func() (*Residents, error) {
		hook, err := compileHook(ctx, dafny)
		if err != nil {
			return nil, err
		}
		residents := NewResidents(func() (*Tool, error) {
			dir, err := cache.Unpack("hook", map[string][]byte{"resident.dll": hook}, 0o666)
			tool := *dafny
			tool.Args = dafnyRequirement.versionArgs // all that a Dafny does which passes over the hook
			tool.Env = append(slices.Clip(tool.Env), "DOTNET_STARTUP_HOOKS="+filepath.Join(dir, "resident.dll"))
			return &tool, err
		})
		if err := residents.Ready(ctx, 1, CommandLine{Dir: "/", Args: dafnyRequirement.versionArgs}); err != nil {
			return nil, err
		}
		return residents, nil
	})
	return residents
}

// compileHook returns resident.cs as an assembly.
func compileHook(ctx context.Context, dafny *Tool) ([]byte, error) {
	root := dotnetRoot()
	compilers, _ := filepath.Glob(filepath.Join(root, "sdk/*/Roslyn/bincore/csc.dll"))
	frameworks, _ := filepath.Glob(filepath.Join(root, "packs/Microsoft.NETCore.App.Ref/*/ref/net*"))
	if root == "" || len(compilers) == 0 || len(frameworks) == 0 {
		return nil, errors.New(".NET has no SDK")
	}
	// Dafny runs on .NET 8 where that is installed, which cannot load what was compiled for a later one.
	isDafnys := func(path string) bool { return filepath.Base(path) == "net8.0" }
	framework := frameworks[max(0, slices.IndexFunc(frameworks, isDafnys))]
	return cache.Memo("hook", cache.Key(string(hookSource), framework), func() ([]byte, error) {
		dir, remove, err := cache.Scratch()
		if err != nil {
			return nil, err
		}
		defer remove()
		args := []string{compilers[0], "-noconfig", "-target:library", "-out:resident.dll", "resident.cs"}
		for _, name := range []string{"Runtime", "Console", "Linq", "Threading", "Text.Json", "Diagnostics.Process",
			"ComponentModel.Primitives"} {
			args = append(args, "-reference:"+filepath.Join(framework, "System."+name+".dll"))
		}
		cmd := (&Tool{Path: filepath.Join(root, "dotnet"), Env: dafny.Env}).Command(ctx, args...)
		cmd.Dir = dir
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "resident.cs"), hookSource, 0o666), cmd.Run()); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, "resident.dll"))
	})
}
