package triage

import (
	"slices"
	"testing"
	"time"

	"xcheck/driver/data/report"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// faulty is a module that is right unless a test holds.
func faulty(when func(fakeCall) bool, then runner.Event) func(fakeCall) runner.Event {
	return func(c fakeCall) runner.Event {
		if when(c) {
			return then
		}
		return returns(c.x)
	}
}

func TestAWitnessIsShrunkAndThenConfirmedOnce(t *testing.T) {
	b := newBench(t, faulty(func(c fakeCall) bool { return c.x > 100 && c.y > 6 }, returns(-1)))
	b.run(b.witness(5000, 900), b.witness(777, 7777))
	b.expect("high result-mismatch/unexplained f(101, 7)")
	if b.fake.cost.Starts != 1 || !b.found[0].Seen.Confirmed {
		t.Errorf("it took %d new instances", b.fake.cost.Starts)
	}
}

func TestShrinkingKeepsTheCategory(t *testing.T) {
	b := newBench(t, func(c fakeCall) runner.Event {
		if c.x < 50 {
			return throws("Error: small")
		}
		return returns(-1)
	})
	b.run(b.witness(5000, 0))
	b.expect("high result-mismatch/unexplained f(50, 0)")
}

func TestAStackOverflowDoesNotTakeThePlaceOfADeath(t *testing.T) {
	b := newBench(t, func(c fakeCall) runner.Event {
		if c.x == 7000 {
			return dies
		}
		return runner.Event{Flags: runner.Threw | runner.StackOverflow}
	})
	b.run(b.witness(7000, 0))
	b.expect("high runtime-threw/unexplained f(7000, 0)")
}

func TestAFailureDoesNotShrinkIntoAnAcceptedOne(t *testing.T) {
	module := func(c fakeCall) runner.Event {
		if c.x < 20 {
			return runner.Event{Flags: runner.Threw | runner.StackOverflow}
		}
		return throws("Error: large")
	}
	b := newBench(t, module, accepting(report.RuntimeThrew, "endless-recursion"))
	b.run(b.witness(900, 0))
	b.expect("high runtime-threw/unexplained f(20, 0)")
}

func TestEarlierCallsAreReducedToThoseThatMatter(t *testing.T) {
	isArmed := func(c fakeCall) bool {
		return c.x == 3 && slices.ContainsFunc(c.earlier, func(x int) bool { return x >= 40 })
	}
	b := newBench(t, faulty(isArmed, returns(-1)))
	var earlier subject.Case
	for _, x := range []int{1, 2, 5, 77, 9, 8, 7, 6} {
		earlier = earlier.Then(input(x, 0))
	}
	if err := b.pursueState(b.witness(3, 0, 77), earlier); err != nil {
		t.Fatal(err)
	}
	b.expect("high result-mismatch/hidden-state f(40, 0); f(3, 0)")
}

func TestAFailureThatNeverRecursIsKept(t *testing.T) {
	b := newBench(t, faulty(func(c fakeCall) bool { return slices.Contains(c.earlier, -1) }, returns(-1)))
	b.run(b.witness(12, 0, -1))
	b.expect("high result-mismatch/nondeterminism f(12, 0)")
}

func TestAHangIsShrunkOnTheCopyAndWaitedForOnce(t *testing.T) {
	b := newBench(t, faulty(func(c fakeCall) bool { return c.x > 33 }, hangs))
	b.fake.copyRunsAway = func(x, _ int) bool { return x > 33 }
	b.run(b.witness(987_654, 321))
	b.expect("high runtime-timeout/unexplained f(34, 0)")
	if b.fake.cost.Losses != 1 {
		t.Errorf("it hung %d times", b.fake.cost.Losses)
	}
}

func TestALoopThatIsOnlyLongGetsARoundWitness(t *testing.T) {
	b := newBench(t, faulty(func(c fakeCall) bool { return c.x > int(c.wait/time.Microsecond) }, hangs))
	b.run(b.witness(1<<52, 0))
	b.expect("high runtime-timeout/unexplained f(1000000000, 0)")
}

func TestShrinkingWaitsOnceForAnInputThatHangs(t *testing.T) {
	b := newBench(t, func(c fakeCall) runner.Event {
		if c.x == 0 && c.y == 0 {
			return hangs
		}
		return returns(0)
	})
	b.run(b.witness(7, 0), b.witness(9, 0))
	b.expect("high result-mismatch/unexplained f(1, 0)")
	if b.fake.cost.Losses != 1 {
		t.Errorf("it hung %d times", b.fake.cost.Losses)
	}
}

func TestAHeapThatFillsSlowlyIsNotShrunkByShortTries(t *testing.T) {
	b := newBench(t, func(c fakeCall) runner.Event {
		if c.wait < fullWait {
			return hangs
		}
		return runner.Event{Flags: runner.Died | runner.OutOfMemory}
	})
	b.run(b.witness(123_456, 0))
	b.expect("high runtime-threw/unexplained f(123456, 0)")
	if len(b.simplifier.slowTries) != 1 {
		t.Errorf("there were %d slow tries", len(b.simplifier.slowTries))
	}
}

// As in Euclid's algorithm by subtraction, lowering one number alone takes all the model's fuel.
func TestShrinkingEndsWhenTheModelIsCostly(t *testing.T) {
	shrink := func(firstFuel int) (used, mostForOneTry int) {
		b := newBench(t, faulty(func(c fakeCall) bool { return c.x >= 1<<40 }, returns(-1)), modelled(func(x, y int) {
			if x != y {
				mostForOneTry = max(mostForOneTry, rt.Fuel())
				rt.Charge(model.MaxFuel + 1)
			}
			rt.Charge(firstFuel)
		}))
		start, _ := b.lab.failing(subject.Alone(input(1<<50, 1<<50)), execute.Isolation{}, "")
		b.simplifier.shrink(start, execute.Isolation{})
		return b.subject.Budget.Spent.Work, mostForOneTry
	}
	if used, _ := shrink(model.MaxFuel / 2); used < maxShrinkWork || used > maxShrinkWork+2*model.MaxFuel {
		t.Errorf("a costly witness took %d fuel in all", used)
	}
	if _, most := shrink(1); most != leastShrinkFuel {
		t.Errorf("a try on a cheap witness got %d fuel", most)
	}
}

// The deep recursion on a large number is low, and ranks as simpler since its second argument is 0.
func TestShrinkingNeverLowersTheSeverity(t *testing.T) {
	overflows := runner.Event{Flags: runner.Threw | runner.StackOverflow}
	b := newBench(t, faulty(func(c fakeCall) bool { return c.x >= 20_000 }, overflows), modelled(func(x, y int) {
		for i := 0; i < x && y == 0; i++ {
			rt.Branch(1)
		}
	}))
	b.run(b.witness(50_000, 9))
	if len(b.found) != 1 || b.found[0].Severity != report.High || number(b.found[0].Args[1]) != 1 {
		t.Errorf("got %+v", b.found)
	}
}
