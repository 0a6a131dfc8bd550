package bundle

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/joho/godotenv"
)

var (
	stylesheet = regexp.MustCompile(`\.(css|scss|sass|less|styl)$`)
	// asset has the kinds of file that Vite imports as their address.
	asset = regexp.MustCompile(`(?i)\.(a?png|bmp|jpe?g|jfif|gif|svg|ico|webp|avif|mp4|webm|ogg|mp3|wav|flac|aac|opus|mov|` +
		`m4a|vtt|woff2?|eot|ttf|otf|webmanifest|pdf|txt)$`)
	component = regexp.MustCompile(`\.(vue|svelte|astro|mdx?|wasm)$`)
)

func supplyAsVite(build api.PluginBuild) {
	supply(build, textNamespace, api.LoaderText, readFile)
	supply(build, valueNamespace, api.LoaderText, func(value string) ([]byte, error) { return []byte(value), nil })
}

// asVite returns the module for an import that Node would refuse, and otherwise nothing. The query starts with "?".
func asVite(specifier, path, query string) api.OnResolveResult {
	isModuleOfStyles := strings.Contains(filepath.Base(path), ".module.")
	switch {
	case query == "?raw":
		return api.OnResolveResult{Path: path, Namespace: textNamespace}
	case query == "?url" || query == "" && asset.MatchString(path):
		// This is the address on the development server, and under Vitest.
		address, _ := filepath.Rel(viteRoot(path), path)
		if strings.HasPrefix(specifier, "/") {
			address = strings.TrimPrefix(address, publicFolder+"/")
		}
		return api.OnResolveResult{Path: "/" + address, Namespace: valueNamespace}
	case query == "" && stylesheet.MatchString(path) && !isModuleOfStyles:
		return api.OnResolveResult{Path: filepath.Base(path), Namespace: valueNamespace} // it exports nothing
	case query != "" || stylesheet.MatchString(path) || component.MatchString(path):
		return absentModule(specifier + ", which only a bundler can supply")
	}
	return api.OnResolveResult{}
}

// publicFolder holds the files that Vite serves as they are, at the top of the site.
const publicFolder = "public"

// servedByVite returns the file for an import that starts at the top of the site, or "".
func (b *bundler) servedByVite(specifier string) string {
	if !strings.HasPrefix(specifier, "/") || viteConfig(b.entry()) == "" {
		return ""
	}
	for _, folder := range []string{publicFolder, "."} {
		path := filepath.Join(viteRoot(b.entry()), folder, specifier)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

func viteConfig(file string) string {
	return findAbove(file, strings.Fields(`vite.config.ts vite.config.js vite.config.mts vite.config.mjs
		vite.config.cts vite.config.cjs`)...)
}

func viteRoot(file string) string {
	return filepath.Dir(cmp.Or(viteConfig(file), findAbove(file, "package.json"), file))
}

var (
	usesEnvironment  = regexp.MustCompile(`import\s*\.\s*meta\s*\.\s*env\b`)
	testsEnvironment = regexp.MustCompile(usesEnvironment.String() + `\s*([^.[;\s]|$)`)
)

// environment returns import.meta.env for a file, as `vite build` sets it. Code that can do without it, and is
// not known to be built by Vite, has none.
func (b *bundler) environment(text string) string {
	if viteConfig(b.entry()) == "" && testsEnvironment.MatchString(text) {
		return "undefined"
	}
	variables := map[string]string{}
	for _, name := range []string{".env", ".env.local", ".env.production", ".env.production.local"} {
		read, _ := godotenv.Read(filepath.Join(viteRoot(b.entry()), name)) // each is optional
		maps.Copy(variables, read)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	env := map[string]any{"MODE": "production", "PROD": true, "DEV": false, "SSR": false, "BASE_URL": "/"}
	for name, value := range variables {
		if strings.HasPrefix(name, "VITE_") { // the others may be secrets, which Vite withholds too
			env[name] = value
		}
	}
	literal, _ := json.Marshal(env) // strings and booleans always encode
	return string(literal)
}
