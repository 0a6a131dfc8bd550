package search

import (
	"testing"

	"xcheck/numeric"
)

func TestTheSchedulerPaysByWhatIsFoundForTheFuel(t *testing.T) {
	type outcome struct {
		fuel, findsOneIn int
		givesCase        bool
	}
	const never = 1 << 30
	cheap, fruitful := outcome{60, never, true}, outcome{2000, 2, true}
	costly, missing := outcome{2000, never, true}, outcome{2000, never, false}

	var w wheel
	outcomes, attempts := map[*account]outcome{}, map[outcome]int{}
	for _, o := range []outcome{cheap, fruitful, costly, missing} {
		w.add(1, scant, usual, proposal(nil))
		outcomes[w[len(w)-1]] = o
	}
	s := &Search{generator: generator{Random: numeric.NewRandom(1, 0)}}
	for range 20_000 {
		a := w.next(s)
		o := outcomes[a]
		attempts[o]++
		a.book(o.fuel, o.givesCase, attempts[o]%o.findsOneIn == 0)
	}
	if attempts[cheap] < 10*attempts[costly] || attempts[fruitful] < 10*attempts[costly] ||
		attempts[costly] < 3*attempts[missing] || attempts[missing] < 10 {
		t.Errorf("the attempts are %v", attempts)
	}
}
