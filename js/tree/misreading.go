package tree

import (
	"bytes"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// MayMisread reports whether Parse reads some code otherwise than esbuild does. Its parser errs on a few rare
// layouts: it drops a field called async that a line break ends, for one. Code that esbuild has printed spells
// out where each statement and member ends, so the parser must make the same of the original as of that.
func MayMisread(code []byte) bool {
	original, isRead := reading(code)
	if !isRead {
		return false // Parse says why
	}
	printed, _ := reading(api.Transform(string(code), api.TransformOptions{}).Code)
	return original.Errors != nil || !bytes.Equal(original.Code, printed.Code)
}

// reading returns what the parser makes of some code, without the braces and comments that do not matter.
func reading(code []byte) (minified api.TransformResult, isRead bool) {
	parsed, err := js.Parse(parse.NewInputString(string(code)), js.Options{})
	if err != nil {
		return minified, false
	}
	return api.Transform(parsed.JSString(), api.TransformOptions{
		MinifyWhitespace: true, MinifySyntax: true, IgnoreAnnotations: true, LegalComments: api.LegalCommentsNone,
	}), true
}
