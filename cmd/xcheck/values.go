package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"xcheck/numeric"
)

const maxSafeInteger = 1<<53 - 1

// integer is written in decimal, and is one that JavaScript holds exactly.
type integer int64

func (n *integer) UnmarshalText(text []byte) error {
	parsed, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil || parsed > maxSafeInteger || parsed < -maxSafeInteger {
		return fmt.Errorf("%q is not a decimal integer within ±(2^53−1)", text)
	}
	*n = integer(parsed)
	return nil
}

// natural is an integer of 0 or more.
type natural int64

func (n *natural) UnmarshalText(text []byte) error {
	var parsed integer
	err := parsed.UnmarshalText(text)
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a whole number from 0 to 2^53 - 1", text)
	}
	*n = natural(parsed)
	return nil
}

// positive is 0 only when its flag was not given.
type positive int

func (n *positive) UnmarshalText(text []byte) error {
	var parsed integer
	err := parsed.UnmarshalText(text)
	if err != nil || parsed < 1 {
		return fmt.Errorf("%q is not a positive integer below 2^53", text)
	}
	*n = positive(parsed)
	return nil
}

// longestWait is as good as for ever, and still leaves room for arithmetic on a time.Duration.
const longestWait = 365 * 24 * time.Hour

func (n positive) milliseconds() time.Duration {
	return time.Duration(min(int64(n), longestWait.Milliseconds())) * time.Millisecond
}

// duration is positive, and has a unit.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a duration such as 30s or 5m", text)
	}
	*d = duration(parsed)
	return nil
}

// bound is a whole number of any size.
type bound struct{ value *numeric.Int }

func (b *bound) UnmarshalText(text []byte) error {
	parsed, ok := numeric.ParseInt(string(text))
	if !ok || parsed.Sign() < 0 {
		return fmt.Errorf("%q is not a whole number, 0 or more", text)
	}
	b.value = &parsed
	return nil
}

// entries gathers repeated A=B values.
type entries struct{ exports map[string]string }

func (e *entries) UnmarshalText(text []byte) error {
	function, export, _ := strings.Cut(string(text), "=")
	if function == "" || export == "" {
		return fmt.Errorf("%q is not FUNCTION=EXPORT", text)
	}
	old, ok := e.exports[function]
	if ok && old != export {
		return fmt.Errorf("%s is given both %s and %s", function, old, export)
	}
	if e.exports == nil {
		e.exports = map[string]string{}
	}
	e.exports[function] = export
	return nil
}
