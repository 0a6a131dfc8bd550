package bundle

import (
	"regexp"
	"strings"

	"xcheck/js/linemap"
)

var (
	// mayBeRenamed matches a function or class under a name such as esbuild makes: Refused2, _Money or a_default.
	mayBeRenamed = regexp.MustCompile(`\b(class|function\*?) (_[^_\s]|[\w$]+(\d|_default)\b)|` +
		`(\d|_default) = (class\b|function\b|async\b|\(.*=>)`)
	mayReadName = regexp.MustCompile(`\bname\b`)
	isLexical   = regexp.MustCompile(`^(export\s+)?(default\b|let\b|const\b|(abstract\s+)?class\b|@)`)
	isEnum      = regexp.MustCompile(`^(export\s+)?const\s+enum\b`)
)

// An import whose path is computed starts from the bundle, and no longer from its file. Where it then finds
// nothing, that is no fault of the code.
const (
	lateImport       = "$later"
	lateImportBanner = `
const $later = (path, options) => import(path, options).catch((error) => {
  const isMisled = error?.code === "ERR_MODULE_NOT_FOUND";
  if (isMisled) (globalThis.__xcheckMissing ??= []).push(path + ", which it imports by a computed path");
  throw error;
});`
)

// buildFaithfully undoes two things that esbuild does to the declarations of all files when it puts them in
// one scope. It renames them, and it makes each a var, which can be read before it is initialised.
func (b *bundler) buildFaithfully() ([]byte, graph, error) {
	code, files, err := b.build()
	if err != nil {
		return nil, files, err
	}
	// Keeping names slows the making of each closure, so it is done only where it may show.
	if !b.KeepNames && mayBeRenamed.Match(code) && (len(b.leftToNode) > 0 || mayReadName.Match(code)) {
		b.KeepNames = true
		return b.buildFaithfully()
	}
	b.restoreWords(code)
	return code, files, nil
}

// restoreWords replaces each word with one as long, which leaves the source map right.
func (b *bundler) restoreWords(code []byte) {
	for token := range linemap.Tokens(code, b.text, "var ", "import(") {
		if strings.HasPrefix(token.Code, "import(") {
			copy(code[token.Offset:], lateImport)
		} else if b.wasLexical(token) {
			copy(code[token.Offset:], "let")
		}
	}
}

// wasLexical reports whether a var of the bundle stands for what throws if it is read too early.
func (b *bundler) wasLexical(token linemap.Token) bool {
	if token.Column > 0 || !isLexical.MatchString(token.Original) || isEnum.MatchString(token.Original) {
		return false
	}
	// In CommonJS an export is a property, which is undefined until then.
	return !strings.Contains(token.Before, "export") || !b.compilesToCommonJS(token.Source)
}

func (b *bundler) text(path string) string {
	loaded, _ := b.texts.Load(path)
	text, _ := loaded.(string)
	return text
}
