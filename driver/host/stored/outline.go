package stored

// An outline is a file cut into parts, roughly one a declaration, each with a hash.
//
// Hashes by part let two branches that change different functions merge. The hashes leave out
// layout and ordinary comments, so those make nothing stale. Finding them in JavaScript without a
// parser can go wrong, as in JSX text. So esbuild compiles the file with and without what was left
// out, and unless it gives the same code, each part is hashed as it is written.

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

type outline []part

type part struct {
	name   string // of what it declares, and unique in its file
	hash   string
	tokens []token
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// checksum is the hash of one part of a file, after a label that an edit of that part leaves as it is.
type checksum [2]string

// UnmarshalJSON also reads format 2, which has "HASH" or "HASH LABEL".
func (c *checksum) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[2]string)(c))
	}
	c[1], c[0], _ = strings.Cut(text, " ")
	return nil
}

func sameHashes(a, b []checksum) bool {
	return slices.EqualFunc(a, b, func(x, y checksum) bool { return x[1] == y[1] })
}

func (o outline) checksums() (all []checksum) {
	for _, p := range o {
		all = append(all, checksum{p.name, p.hash})
	}
	return all
}

// outlines remembers them by ending and content, since many sources may import one file.
var outlines sync.Map

// outlineOf cuts an input. With exact, or where it must be so, comments and layout count too.
func outlineOf(path, text string, exact bool) outline {
	ending := filepath.Ext(path)
	key := fmt.Sprint(ending, exact, sha256.Sum256([]byte(text)))
	known, ok := outlines.Load(key)
	if ok {
		return known.(outline)
	}
	var tokens []token
	switch ending {
	case ".dfy":
		tokens = dafny.scan(text)
	case ".json":
		tokens = typeScript.scan(text)
	case ".js", ".jsx", ".mjs", ".cjs":
		tokens = javaScript.scan(text)
	default:
		tokens = typeScript.scan(text)
	}
	isScript := ending != ".dfy" && ending != ".json"
	exact = exact || isScript && !compileAlike(path, text, canonical(tokens, true))
	o := cut(tokens, !isScript)
	for i := range o {
		content := canonical(o[i].tokens, isScript)
		if exact {
			content = "exactly " + text[o.start(i, len(text)):o.start(i+1, len(text))]
		}
		o[i].hash = shortHash(content)
	}
	outlines.Store(key, o)
	return o
}

// start returns the offset at which a part begins. Together the parts cover a text of a given size.
func (o outline) start(i, size int) int {
	switch i {
	case 0:
		return 0
	case len(o):
		return size
	}
	return o[i].tokens[0].offset
}

// A line break can end a statement of JavaScript, except after or before these.
var (
	continuesAfter  = regexp.MustCompile(`^([,;({\[?:.]|[-+*/%&|^=!]*=|=>|&&|\|\||\?\?|[-+*/%&|^])$`)
	continuesBefore = regexp.MustCompile(`^([,;)}\]?:.=]|\?\.|[=!]==?|&&|\|\||\?\?|[/%&|^]|else|catch|finally)$`)
)

// canonical writes tokens in one layout, without trailing commas.
func canonical(tokens []token, linesMatter bool) string {
	var text strings.Builder
	for i, t := range tokens {
		separator := " "
		if i > 0 {
			previous := tokens[i-1]
			mayEndStatement := linesMatter && !continuesAfter.MatchString(previous.text) && !continuesBefore.MatchString(t.text)
			if t.startsLine && (mayEndStatement || t.isComment() || previous.isComment()) {
				separator = "\n"
			}
			if t.text == "," && i+1 < len(tokens) && strings.Contains(")]}", tokens[i+1].text) && !strings.Contains(",[", previous.text) {
				continue
			}
			text.WriteString(separator)
		}
		text.WriteString(t.text)
	}
	return text.String()
}

func compileAlike(path, a, b string) bool {
	options := api.TransformOptions{Sourcefile: path, Loader: api.LoaderDefault, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone}
	first, second := api.Transform(a, options), api.Transform(b, options)
	return len(first.Errors)+len(second.Errors) == 0 && bytes.Equal(first.Code, second.Code)
}

var (
	// The members of these are parts of their own.
	containerWords = strings.Fields("class namespace module trait")
	declaringWords = strings.Fields(`class namespace module trait export default declare abstract async function const let var type
		interface enum public private protected static readonly ghost opaque twostate least greatest predicate method lemma
		constructor datatype codatatype newtype iterator`)
	plainName = regexp.MustCompile(`^[\pL_$][\pL\pN_$']*$`)
)

// cut starts a part at each declaration, with the annotations before it. Where it cuts decides only
// how well changes merge.
func cut(tokens []token, isDafny bool) outline {
	o := outline{{}}
	seen := map[string]int{}
	depth, containers, start := 0, 0, 0
	opensContainer := false
	for i, t := range tokens {
		previous := ";"
		if i > 0 {
			previous = tokens[i-1].text
		}
		afterStatement := strings.Contains(";{}", previous) || !tokens[i-1].isComment() && !slices.Contains(declaringWords, previous) &&
			(isDafny || t.startsLine && !continuesAfter.MatchString(previous))
		if depth == containers && afterStatement {
			name := declaredName(tokens[i:], containers > 0 && !isDafny)
			if name != "" {
				seen[name]++
				o[len(o)-1].tokens, start = tokens[start:i], i
				o = append(o, part{name: strings.TrimSuffix(fmt.Sprint(name, "#", seen[name]), "#1")})
			}
		}
		switch t.text {
		case "{", "{:", "(", "[":
			if t.text == "{" && opensContainer && depth == containers {
				containers, opensContainer = containers+1, false
			}
			depth++
		case "}", ")", "]":
			depth--
			containers = min(containers, max(depth, 0))
		default:
			opensContainer = opensContainer || depth == containers && slices.Contains(containerWords, t.text) && previous != "."
		}
	}
	o[len(o)-1].tokens = tokens[start:]
	return o
}

// declaredName returns the name of a declaration that starts with the tokens, or "". A member of a
// class needs no keyword.
func declaredName(tokens []token, isMember bool) string {
	declares, inAttribute := false, false
	for i, t := range tokens {
		switch {
		case t.text == "{:" && declares || inAttribute:
			inAttribute = t.text != "}"
		case t.isComment() && !declares:
		case slices.Contains(declaringWords, t.text):
			declares = true
		case plainName.MatchString(t.text) && (declares || isMember && i+1 < len(tokens) && strings.Contains("(<", tokens[i+1].text)):
			return t.text
		default:
			return ""
		}
	}
	return ""
}

// paragraphs hashes a generated file, in parts that blank lines separate. The distances in its
// anchors are left out: they follow the layout that the source had at the time.
func paragraphs(text string) (all []checksum) {
	for paragraph := range strings.SplitSeq(withoutDistances(text), "\n\n") {
		if rest, hasComma := strings.CutPrefix(strings.TrimLeft(paragraph, " "), ", "); hasComma {
			paragraph = rest
		}
		all = append(all, checksum{shortHash(firstWords.FindString(paragraph))[:labelDigits], shortHash(paragraph)})
	}
	return all
}

// firstWords matches what names a paragraph: its first line with a word, up to any parameters.
var firstWords = regexp.MustCompile(`\w[^\n(]*`)

const labelDigits = 6

// line returns the line of the token that lies some way into a part, or 0.
func (o outline) line(name string, distance int) int {
	at := slices.IndexFunc(o, func(p part) bool { return p.name == name })
	if at < 0 || len(o[at].tokens) == 0 {
		return 0
	}
	counted := o[at].counted()
	return counted[min(distance, len(counted)-1)].line
}

// place is the inverse of line, for the first token on a line or after it.
func (o outline) place(line int) (name string, distance int) {
	for _, p := range o {
		counted := p.counted()
		at, _ := slices.BinarySearchFunc(counted, line, func(t token, line int) int { return cmp.Compare(t.line, line) })
		if at < len(counted) {
			return p.name, at
		}
	}
	return o[len(o)-1].name, len(o[len(o)-1].tokens)
}

// counted leaves out the commas after the first token, which a formatter may add.
func (p part) counted() []token {
	return slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool { return t.text == "," && t != p.tokens[0] })
}
