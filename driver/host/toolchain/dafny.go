package toolchain

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/host/cache"
)

var (
	dafnyRequirement = requirement{
		name: "Dafny", variable: "XCHECK_DAFNY", versionArgs: []string{"--version"},
		wanted: "4.11", accepts: func(major, minor int) bool { return major == 4 && minor == 11 },
		remedy: "Install Dafny 4.11 (`dotnet tool install --global dafny --version 4.11.0`) and put it on PATH, or name it in XCHECK_DAFNY.",
	}
	z3Requirement = requirement{
		name: "Z3", variable: "XCHECK_Z3", versionArgs: []string{"--version"},
		wanted: "4.12 or later", accepts: func(major, minor int) bool { return major > 4 || major == 4 && minor >= 12 },
		remedy: "Install Z3 from https://github.com/Z3Prover/z3/releases and put it on PATH, or name it in XCHECK_Z3.",
	}
)

func dafnyCandidates() []string { return []string{"dafny", inTools("dafny/dafny")} }

// Dafny finds Dafny. Its commands see a goimports that does nothing. One that verifies must be
// given the solver that Z3 finds.
func Dafny(ctx context.Context) (*Tool, error) {
	return once(ctx, "dafny", func() (*Tool, error) {
		shims := map[string][]byte{"goimports": []byte("#!/bin/sh\n")}
		dir, err := cache.Unpack("shims", shims, 0o777)
		if err != nil {
			return nil, err
		}
		return dafnyRequirement.first(dafnyCandidates(), func(path string) (*Tool, error) {
			env := []string{
				"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"),
				"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", // no ICU, and no locale in the output
				"DOTNET_EnableDiagnostics=0",              // a killed process would leave its pipes behind
				"DOTNET_TieredPGO=0",                      // profiling costs a short process more than it gains
				"DOTNET_TC_CallCountThreshold=0x400",      // as does optimising a method after only 30 calls
				"DOTNET_gcConcurrent=0",                   // nothing here minds a pause
				"DOTNET_GCgen0size=0x4000000",             // few syntax trees die young
			}
			root := dotnetRoot()
			if root != "" {
				env = append(env, "DOTNET_ROOT="+root)
			}
			return dafnyRequirement.check(ctx, &Tool{Path: path, Env: env}, nativeIdentity(path, dotnetRoot()))
		})
	})
}

// Z3 finds the solver: as Dafny does, the one in Dafny's own release comes before PATH.
func Z3(ctx context.Context) (*Tool, error) {
	return once(ctx, "z3", func() (*Tool, error) {
		var candidates []string
		for _, name := range slices.Insert(dafnyCandidates(), 0, os.Getenv(dafnyRequirement.variable)) {
			dafny, err := executable(name)
			if err == nil {
				candidates = append(candidates, filepath.Join(filepath.Dir(resolved(dafny)), "z3", "bin", "z3-4.12.1"))
				break
			}
		}
		return z3Requirement.plain(ctx, append(candidates, "z3", inTools("env/bin/z3"))...)
	})
}

// dotnetRoot returns where .NET is: a tool's launcher does not look on PATH.
func dotnetRoot() string {
	dotnet, err := executable(inTools("env/lib/dotnet/dotnet"))
	if err == nil {
		return filepath.Dir(dotnet)
	}
	if root := os.Getenv("DOTNET_ROOT"); root != "" {
		return root
	}
	if dotnet, err := executable("dotnet"); err == nil {
		root := filepath.Dir(resolved(dotnet))
		if stamp(filepath.Join(root, "host", "fxr")) != "" {
			return root
		}
	}
	return ""
}

// nativeIdentity is empty for a script, which may start a different version each time.
func nativeIdentity(path, dotnet string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 2)
	if _, err := file.Read(head); err != nil || bytes.Equal(head, []byte("#!")) {
		return ""
	}
	target := resolved(path)
	// A version manager's shim is a link to a program of another name.
	if !strings.EqualFold(filepath.Base(target), "dafny") {
		return ""
	}
	return stamp(target) + stamp(dotnet)
}

func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return target
	}
	return path
}
