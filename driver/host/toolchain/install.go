package toolchain

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"xcheck/driver/host/cache"
)

// GoVersion is the release of Go that InstallGo fetches.
const GoVersion = "1.26.8"

// goSums are the hashes that Go's checksum database gives for that release, as a module.
var goSums = map[string]string{
	"linux-amd64":  "h1:ZOmGe1OnfREDMIdb1Qi4G9JSuDPBLGExZMQ4nis1RXM=",
	"linux-arm64":  "h1:sYL/O6MqS68ML0kjsQ36WoYIpJqkw60TxizWUYUKQMc=",
	"darwin-amd64": "h1:7/9KPPN8PckcA9s91hm2jmQMhzW4KyTJXHIs45L0C9M=",
	"darwin-arm64": "h1:dFjGhY6f8DTsY8/rLchUTDRRfjJP4pCrGCwxvHFT2Fg=",
}

const (
	platform        = runtime.GOOS + "-" + runtime.GOARCH
	toolchainModule = "golang.org/toolchain"
	goModuleVersion = "v0.0.1-go" + GoVersion + "." + platform
	// defaultProxy is the go command's own default for GOPROXY.
	defaultProxy = "https://proxy.golang.org"
)

// installedGo is where InstallGo leaves the go command. Trimming the cache never removes it.
func installedGo() string {
	return filepath.Join(cache.Root(), "xcheck-go", GoVersion+"-"+platform, "bin", "go")
}

// InstallGo fetches Go from the first module proxy that GOPROXY names, whole or not at all.
func InstallGo(ctx context.Context) error {
	root := filepath.Dir(filepath.Dir(installedGo()))
	unlock, err := cache.Lock(ctx, root)
	if err != nil {
		return err
	}
	defer unlock()
	if stamp(installedGo()) != "" {
		return nil
	}
	partial := root + ".partial"
	defer os.RemoveAll(partial)
	archive := filepath.Join(partial, "go.zip")
	err = errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o777))
	if err == nil {
		err = downloadGo(ctx, archive)
	}
	if err == nil {
		err = unpackGo(archive, filepath.Join(partial, "go"))
	}
	if err != nil {
		return goRequirement.unavailable("Go %s could not be installed: %v.", GoVersion, err)
	}
	searches.Clear()
	return errors.Join(os.RemoveAll(root), os.Rename(filepath.Join(partial, "go"), root))
}

func downloadGo(ctx context.Context, path string) error {
	proxies := strings.FieldsFunc(cmp.Or(os.Getenv("GOPROXY"), defaultProxy), func(r rune) bool { return r == ',' || r == '|' })
	if len(proxies) == 0 || !strings.HasPrefix(proxies[0], "http") {
		return errors.New("GOPROXY does not start with the address of a module proxy")
	}
	address := fmt.Sprintf("%s/%s/@v/%s.zip", strings.TrimSuffix(proxies[0], "/"), toolchainModule, goModuleVersion)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the module proxy answered %s", response.Status)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, response.Body)
	return errors.Join(err, file.Close())
}

func unpackGo(archive, dir string) error {
	sum, err := dirhash.HashZip(archive, dirhash.Hash1)
	if err != nil || sum != goSums[platform] {
		return errors.New("what the module proxy sent does not have the pinned checksum")
	}
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	release, err := fs.Sub(files, toolchainModule+"@"+goModuleVersion)
	if err == nil {
		err = os.CopyFS(dir, release)
	}
	if err != nil {
		return err
	}
	// A module holds no modes, and no go.mod below its root. The go command mends both in the same way.
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		inside := strings.TrimPrefix(path, dir)
		switch {
		case err != nil || entry.IsDir():
			return err
		case strings.HasPrefix(inside, "/bin/") || strings.HasPrefix(inside, "/pkg/tool/"):
			return os.Chmod(path, 0o755)
		case entry.Name() == "_go.mod":
			return os.Rename(path, filepath.Join(filepath.Dir(path), "go.mod"))
		}
		return nil
	})
}
