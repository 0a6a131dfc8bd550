package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"xcheck/driver/data/report"
	"xcheck/numeric"
)

// The types below check a value while it is decoded, so that an error carries its line.

// invalid must be given the decoder's own slice, from which it works out the line.
func invalid(text []byte, format string, args ...any) error {
	return unstable.NewParserError(text, "%q %s", text, fmt.Sprintf(format, args...))
}

// maxSafe bounds the file's integers as it bounds those of the flags.
const maxSafe = 1<<53 - 1

func parseInteger(text []byte, least int64) (int64, error) {
	n, err := strconv.ParseInt(string(text), 0, 64)
	if err != nil || n < least || n > maxSafe {
		return 0, invalid(text, "is not a whole number from %d to 2^53 - 1", least)
	}
	return n, nil
}

type positive struct{ n int64 }

func (p *positive) UnmarshalText(text []byte) (err error) {
	p.n, err = parseInteger(text, 1)
	return err
}

type natural struct{ n *int64 }

func (c *natural) UnmarshalText(text []byte) error {
	n, err := parseInteger(text, 0)
	c.n = &n
	return err
}

type seed struct{ n *int64 }

func (s *seed) UnmarshalText(text []byte) error {
	n, err := parseInteger(text, -maxSafe)
	s.n = &n
	return err
}

type bound struct{ n *numeric.Int }

func (b *bound) UnmarshalText(text []byte) error {
	n, ok := numeric.ParseInt(strings.ReplaceAll(string(text), "_", ""))
	if !ok || n.Sign() < 0 {
		return invalid(text, "is not a whole number of 0 or more")
	}
	b.n = &n
	return nil
}

type duration struct{ d time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	d.d, err = time.ParseDuration(string(text))
	if err != nil || d.d <= 0 {
		return invalid(text, `is not a length of time such as "500ms" or "2m"`)
	}
	return nil
}

// milliseconds is a duration for which a bare number will do, as it does for --timeout.
type milliseconds struct{ duration }

func (m *milliseconds) UnmarshalText(text []byte) error {
	n, err := parseInteger(text, 1)
	if err == nil && n < math.MaxInt64/int64(time.Millisecond) {
		m.d = time.Duration(n) * time.Millisecond
		return nil
	}
	return m.duration.UnmarshalText(text)
}

type domain struct{ name string }

func (d *domain) UnmarshalText(text []byte) error {
	return oneOf(text, &d.name, []string{FullDomain, SafeDomain})
}

type check struct{ name report.Check }

func (c *check) UnmarshalText(text []byte) error { return oneOf(text, &c.name, allChecks) }

type severity struct{ name report.Severity }

func (s *severity) UnmarshalText(text []byte) error { return oneOf(text, &s.name, report.Severities) }

type category struct{ name report.Category }

func (c *category) UnmarshalText(text []byte) error { return oneOf(text, &c.name, report.Categories) }

func oneOf[T ~string](text []byte, into *T, names []T) error {
	*into = T(text)
	if !slices.Contains(names, *into) {
		return invalid(text, "is none of %q", names)
	}
	return nil
}
