package linemap

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// sourceMap is a source map of version 3, as ECMA-426 defines it. One made of sections has no mappings.
type sourceMap struct {
	SourceRoot     string
	Sources        []string
	SourcesContent []*string
	Mappings       string

	base *url.URL // against which its sources are resolved
}

// position counts lines and UTF-16 units from 0.
type position struct{ line, column int }

// mapping says where a token of the generated code comes from.
type mapping struct {
	generated, original position
	source              int
}

// noSource is the source of code that a compiler has added.
const noSource = -1

var mapComment = regexp.MustCompile(`^//[#@] sourceMappingURL=(\S+)\s*$`)

// readMap returns the map that the last comment of a script holds or names. It never leaves the machine.
func readMap(path, code string) (*sourceMap, []mapping, error) {
	start := max(strings.LastIndex(code, "//# sourceMappingURL="), strings.LastIndex(code, "//@ sourceMappingURL="), 0)
	line, _, _ := strings.Cut(code[start:], "\n")
	comment := mapComment.FindStringSubmatch(line)
	if comment == nil {
		return nil, nil, errors.New("the script names no source map")
	}
	m := &sourceMap{base: &url.URL{Scheme: "file", Path: path}}
	content, err := m.load(comment[1])
	if err == nil {
		err = json.Unmarshal(withoutMark(content), m)
	}
	if err != nil {
		return nil, nil, err
	}
	mappings, err := m.decode()
	return m, mappings, err
}

func (m *sourceMap) load(address string) ([]byte, error) {
	header, data, _ := strings.Cut(address, ",")
	if strings.HasPrefix(header, "data:") && strings.HasSuffix(header, ";base64") {
		return base64.StdEncoding.DecodeString(data)
	}
	location, err := m.base.Parse(address)
	if err != nil || location.Scheme != "file" {
		return nil, errors.New("the source map is not a file")
	}
	m.base = location
	return readRegularFile(location.Path)
}

// readRegularFile refuses a pipe or a device, which might never end.
func readRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New(path + " is not a regular file")
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// paths lists where a source may be. It is a URL, though many tools write a plain path.
func (m *sourceMap) paths(source int) (paths []string) {
	address := m.Sources[source]
	if m.SourceRoot != "" && !strings.Contains(address, "://") {
		address = strings.TrimSuffix(m.SourceRoot, "/") + "/" + address
	}
	location, err := m.base.Parse(address)
	if err == nil && location.Scheme == "file" {
		paths = append(paths, location.Path)
	}
	return append(paths, m.base.ResolveReference(&url.URL{Path: strings.TrimPrefix(address, "file://")}).Path)
}

var errMappings = errors.New("the source map has broken mappings")

// decode returns the mappings in the order of the generated code.
func (m *sourceMap) decode() (mappings []mapping, err error) {
	var last mapping
	var steps []int
	for line, segments := range strings.Split(m.Mappings, ";") {
		last.generated = position{line, 0}
		for segment := range strings.SplitSeq(segments, ",") {
			steps, err = appendNumbers(steps[:0], segment)
			if err != nil {
				return nil, err
			}
			if len(steps) == 0 {
				continue
			}
			last.generated.column += steps[0]
			if len(steps) < 4 {
				mappings = append(mappings, mapping{generated: last.generated, source: noSource})
				continue
			}
			last.source += steps[1]
			last.original.line += steps[2]
			last.original.column += steps[3]
			if min(last.generated.column, last.source, last.original.line, last.original.column) < 0 || last.source >= len(m.Sources) {
				return nil, errMappings
			}
			mappings = append(mappings, last)
		}
	}
	return mappings, nil
}

// appendNumbers reads base64 VLQs: five bits a digit from the lowest up, of which the very lowest is the sign.
func appendNumbers(numbers []int, segment string) ([]int, error) {
	const digits, continues, widest = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 32, 32
	bits, shift := 0, 0
	for i := range len(segment) {
		digit := strings.IndexByte(digits, segment[i])
		if digit < 0 || shift > widest {
			return nil, errMappings
		}
		bits |= (digit % continues) << shift
		shift += 5
		if digit >= continues {
			continue
		}
		number := bits >> 1
		if bits&1 == 1 {
			number = -number
		}
		numbers, bits, shift = append(numbers, number), 0, 0
	}
	return numbers, nil
}
