package bundle

import (
	"net/url"

	"github.com/evanw/esbuild/pkg/api"
)

// Script bundles a JavaScript module and its packages into one CommonJS script, without optional
// chains. It fails for a module that awaits at its top level.
func Script(path string) ([]byte, error) {
	options, err := optionsFor(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: options.EntryPoints[0]}
	options.Format = api.FormatCommonJS
	options.Supported = map[string]bool{"optional-chain": false, "dynamic-import": false}
	options.Define = map[string]string{"import.meta.url": quote(address.String())}
	options.Plugins = []api.Plugin{resolver(func(api.OnResolveArgs) api.OnResolveResult {
		return api.OnResolveResult{External: true}
	})}
	built, err := build(options)
	return built.Code, err
}

// Program bundles ES modules that import only each other and Node's own into one CommonJS file.
func Program(main string) ([]byte, error) {
	options, err := optionsFor(main)
	if err != nil {
		return nil, err
	}
	options.Format = api.FormatCommonJS
	options.Banner = map[string]string{"js": `"use strict";`}
	options.Define = map[string]string{"import.meta.url": "__filename"}
	built, err := build(options)
	return built.Code, err
}
