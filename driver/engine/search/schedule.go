// The scheduler decides which strategy makes the next attempt:
//
//  1. It picks a strategy by its number of turns, and grants it some fuel. The grant is the strategy's floor,
//     and more in proportion to what it has found for the fuel that it has used.
//  2. A strategy that is still in debt lets the turn pass, as does one with nothing to try.
//  3. Otherwise it makes an attempt, and owes what that cost. An attempt that finds something new is free.
//     One that gives no case costs that times the attempts which the strategy needs for a case.
//
// So a cheap strategy takes all its turns, and a costly one takes fewer the longer it finds nothing.

package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Strategy is one way to come by a case.
type Strategy interface {
	// IsReady reports whether it has anything to try.
	IsReady(s *Search) bool
	// Attempt returns a case, or nil.
	Attempt(s *Search) *Case
}

// proposal is a Strategy that always has an input for the model.
type proposal func(s *Search) []value.Value

func (proposal) IsReady(*Search) bool { return true }

func (p proposal) Attempt(s *Search) *Case { return s.test(p(s)) }

const (
	// An ample floor pays for a small input in every turn, and a scant one for an attempt now and then.
	ample, scant = 400, 16
	// The grant above the floor is fuelForFinds times the finds for each unit of fuel, and at most ample.
	fuelForFinds = 1_000_000
	// An attempt without a case has cost missCost beyond its fuel, and is charged at most dearestMiss times.
	missCost, dearestMiss = 100, 256
)

// account is a strategy with what it has cost and found.
type account struct {
	Strategy
	profile profile
	floor   int

	grant, debt     int
	spent, finds    int
	attempts, cases int
}

// wheel holds each account as often as it has turns.
type wheel []*account

func (w *wheel) add(turns, floor int, profile profile, strategy Strategy) {
	a := &account{Strategy: strategy, profile: profile, floor: floor, grant: floor + ample}
	*w = append(*w, slices.Repeat(wheel{a}, turns)...)
}

// next returns the account whose attempt comes next. Some strategy of the wheel must always be ready.
func (w wheel) next(s *Search) *account {
	for {
		a := numeric.Pick(s.Random, w)
		if a.debt > a.grant {
			a.debt -= a.grant
		} else if a.IsReady(s) {
			return a
		}
	}
}

// book takes in an attempt.
func (a *account) book(fuel int, gaveCase, isFind bool) {
	a.spent, a.debt, a.attempts = a.spent+fuel, fuel, a.attempts+1
	if gaveCase {
		a.cases++
	}
	switch {
	case isFind:
		a.finds, a.debt = a.finds+1, 0
	case !gaveCase:
		a.debt = (fuel + missCost) * min(2*a.attempts/(a.cases+1), dearestMiss)
	case fuel <= a.floor: // which spares most cases a division
		return
	}
	a.grant = a.floor + min(fuelForFinds*(a.finds+1)/(a.spent+1), ample)
}
