package toolchain

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"
)

func TestInstallGoHoldsToThePinnedChecksum(t *testing.T) {
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	file, _ := files.Create(toolchainModule + "@" + goModuleVersion + "/bin/go")
	_, _ = file.Write([]byte("#!/bin/sh\necho go" + GoVersion + "\n"))
	_ = files.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/golang.org/toolchain/@v/"+goModuleVersion+".zip" {
			_, _ = w.Write(archive.Bytes())
		}
	}))
	defer proxy.Close()
	t.Setenv("GOPROXY", proxy.URL+",direct")
	t.Setenv("XCHECK_CACHE", t.TempDir())
	t.Setenv("PATH", t.TempDir())

	if err := InstallGo(t.Context()); err == nil || !strings.Contains(err.Error(), "pinned checksum") {
		t.Errorf("a forged toolchain gave %v", err)
	}
	if _, err := Go(t.Context()); err == nil {
		t.Error("a forged toolchain was kept")
	}

	path := t.TempDir() + "/go.zip"
	_ = os.WriteFile(path, archive.Bytes(), 0o666)
	defer func(pinned string) { goSums[platform] = pinned }(goSums[platform])
	goSums[platform], _ = dirhash.HashZip(path, dirhash.Hash1)
	if err := InstallGo(t.Context()); err != nil {
		t.Fatal(err)
	}
	if tool, err := Go(t.Context()); err != nil || tool.Version != GoVersion {
		t.Errorf("got %+v, %v", tool, err)
	}
}
