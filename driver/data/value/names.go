package value

import (
	"fmt"
	"slices"
)

func (k Kind) String() string { return kindNames[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the kind's name.
func (k *Kind) UnmarshalText(text []byte) error { return lookUp(kindNames, text, k) }

func (s Spelling) String() string { return spellingNames[s] }

// MarshalText writes the spelling's name.
func (s Spelling) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the spelling's name.
func (s *Spelling) UnmarshalText(text []byte) error { return lookUp(spellingNames, text, s) }

func lookUp[T ~uint8](names []string, text []byte, into *T) error {
	index := slices.Index(names, string(text))
	if index < 0 {
		return fmt.Errorf("%q is none of %v", text, names)
	}
	*into = T(index)
	return nil
}
