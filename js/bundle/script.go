package bundle

import (
	"net/url"

	"github.com/evanw/esbuild/pkg/api"
)

// Script bundles a JavaScript module and its packages into one CommonJS script, without optional
// chains. It fails for a module that awaits at its top level.
func Script(path string) ([]byte, error) {
	b, err := newBundler(path, Options{}, leaveOut)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: b.entry()}
	b.Format = api.FormatCommonJS
	b.Supported = map[string]bool{"optional-chain": false, "dynamic-import": false}
	b.Define = map[string]string{"import.meta.url": quote(address.String())}
	code, _, err := b.build()
	return code, err
}

// Program bundles ES modules that import only each other and Node's own into one CommonJS file.
func Program(main string) ([]byte, error) {
	b, err := newBundler(main, Options{}, absentOrFail)
	if err != nil {
		return nil, err
	}
	b.Format = api.FormatCommonJS
	b.Banner = map[string]string{"js": `"use strict";`}
	b.Define = map[string]string{"import.meta.url": "__filename"}
	code, _, err := b.build()
	return code, err
}
