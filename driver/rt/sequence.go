package rt

import (
	"slices"
	"unicode/utf8"

	"xcheck/driver/data/wtf8"
)

// Sequence is Dafny's seq, and its string when the items are CodePoints. The zero value is empty.
type Sequence struct {
	items []any // spare capacity belongs to extend
}

// EmptySeq is [].
var EmptySeq Sequence

// SeqOf returns a sequence of the given items.
func SeqOf(items ...any) Sequence { return Sequence{copyItems(items)} }

// SeqOwning returns a sequence of items, which the caller must not change while it is in use.
func SeqOwning(items []any) Sequence { return Sequence{slices.Clip(items)} }

// SeqOfText returns the scalars of UTF-8 text.
func SeqOfText(text string) Sequence {
	items, count := NewItems(len(text)), 0
	for _, scalar := range text {
		if scalar < utf8.RuneSelf {
			items[count] = asciiCodePoints[scalar]
		} else {
			items[count] = boxCodePoint(scalar)
		}
		count++
	}
	return Sequence{items[:count:count]}
}

// SeqOfUTF16 returns the code units of WTF-8 text, as a model under --unicode-char:false has them.
func SeqOfUTF16(text string) Sequence {
	var short [64]uint16
	units := wtf8.AppendUTF16(short[:0], text)
	items := NewItems(len(units))
	for i, unit := range units {
		items[i] = Char(unit)
	}
	return Sequence{items}
}

// SeqOfString returns the value of an ASCII string literal under --unicode-char:false.
func SeqOfString(literal string) Sequence { return UnicodeSeqOfUtf8Bytes(literal) }

// SeqOfChars returns a string of the given code units.
func SeqOfChars(units ...Char) Sequence {
	items := NewItems(len(units))
	for i, unit := range units {
		items[i] = unit
	}
	return Sequence{items}
}

var stringLiterals = map[string]Sequence{}

// UnicodeSeqOfUtf8Bytes returns the value of a string literal.
func UnicodeSeqOfUtf8Bytes(literal string) Sequence {
	return remember(stringLiterals, literal, SeqOfText)
}

// SeqCreate returns seq(length, item).
func SeqCreate(length uint32, item func(Int) any) Sequence {
	Charge(int(length))
	items := make([]any, length)
	for i := range items {
		items[i] = item(IntOf(i))
	}
	return Sequence{items}
}

// Items returns the items of s, which must not be changed.
func (s Sequence) Items() []any { return slices.Clip(s.items) }

// Cardinality returns |s|.
func (s Sequence) Cardinality() uint32 { return uint32(len(s.items)) }

// Select returns s[index].
func (s Sequence) Select(index uint32) any {
	if watching {
		logRead(s, index)
	}
	return s.items[index]
}

// Drop returns s[lo..].
func (s Sequence) Drop(lo uint32) Sequence { return Sequence{s.items[lo:]} }

// Take returns s[..hi].
func (s Sequence) Take(hi uint32) Sequence { return s.Subsequence(0, hi) }

// Subsequence returns s[lo..hi].
func (s Sequence) Subsequence(lo, hi uint32) Sequence { return Sequence{s.Items()[lo:hi:hi]} }

// Elements returns what a bound variable ranges over.
func (s Sequence) Elements() Sequence { return s }

// UniqueElements returns each item once, as a forall statement visits them.
func (s Sequence) UniqueElements() Sequence { return Sequence{SetOf(s.items...).items} }

// SetString returns s. Dafny needs the mark only to print it.
func (s Sequence) SetString() Sequence { return s }

// Equals returns s == t.
func (s Sequence) Equals(t Sequence) bool {
	if watching {
		logComparison(s, t, false)
	}
	return equalItems(s.items, t.items)
}

// CompanionStruct_Sequence_ holds the operations that the compiler calls as functions.
type CompanionStruct_Sequence_ struct{}

// Companion_Sequence_ is its one value.
var Companion_Sequence_ CompanionStruct_Sequence_

// Equal returns s == t.
func (CompanionStruct_Sequence_) Equal(s, t Sequence) bool { return s.Equals(t) }

// IsPrefixOf returns s <= t.
func (CompanionStruct_Sequence_) IsPrefixOf(s, t Sequence) bool {
	if watching {
		logComparison(s, t, false)
	}
	return len(s.items) <= len(t.items) && equalItems(s.items, t.items[:len(s.items)])
}

// IsProperPrefixOf returns s < t.
func (c CompanionStruct_Sequence_) IsProperPrefixOf(s, t Sequence) bool {
	return c.IsPrefixOf(s, t) && len(s.items) < len(t.items)
}

// Contains returns needle in s.
func (CompanionStruct_Sequence_) Contains(s Sequence, needle any) bool {
	if watching {
		logComparison(needle, s, true)
	}
	return has(s.items, needle)
}

// Update returns s[index := item].
func (CompanionStruct_Sequence_) Update(s Sequence, index uint32, item any) Sequence {
	items := duplicate(s.items)
	items[index] = item
	return Sequence{items}
}

// Concatenate returns s + t.
func (CompanionStruct_Sequence_) Concatenate(s, t Sequence) Sequence {
	if len(s.items) == 0 {
		return t
	}
	return Sequence{extend(s.items, t.items...)}
}

// duplicate copies items into a slice with no spare capacity.
func duplicate(items []any) []any {
	chargeItems(len(items))
	return copyItems(items)
}

// extend returns items followed by more, and changes no value that shares their memory.
//
// A loop that appends takes linear time, because a result has spare capacity. That is nil until
// the first extension of the result claims it; any later extension sees the claim and copies.
func extend(items []any, more ...any) []any {
	if len(more) == 0 {
		return items
	}
	spare := items[len(items):cap(items)]
	if len(spare) >= len(more) && spare[0] == nil && more[0] != nil {
		// JavaScript may copy on each append, and must not time out on a case that the model calls cheap.
		chargeItems(len(more) + len(items)/16)
		strain.Copies += len(items)
		return append(items, more...)
	}
	length := len(items) + len(more)
	chargeItems(length)
	room := NewItems(length + len(items)/2)
	clear(room[length:])
	return append(append(room[:0], items...), more...)
}
