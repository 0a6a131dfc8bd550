package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"xcheck/driver/host/toolchain"
	"xcheck/numeric"
)

// Answer is what the solver says of some assertions.
type Answer uint8

// The answers. Only Impossible proves anything.
const (
	Undecided Answer = iota // it ran out of resources, or has failed
	Possible
	Impossible
)

var answers = map[string]Answer{"unknown": Undecided, "sat": Possible, "unsat": Impossible}

// Z3 counts too little for nonlinear arithmetic, and nothing for reading a term.
const nonlinearCost, termCost = 8, 50

// patience ends a Z3 that overlooks its resource limit, as parts of its nonlinear arithmetic can.
const patience = 20 * time.Second

// Solver is one Z3 process with a stack of assertions. After an error, every answer is Undecided until Reset.
type Solver struct {
	ctx context.Context
	z3  *toolchain.Tool

	process *exec.Cmd
	kill    context.CancelFunc
	input   io.Writer
	output  *bufio.Reader
	err     error

	pending            commands
	asserted           []Term
	scopes             []int // for each Push, the length of asserted
	resources          int   // for one check
	counted, surcharge int

	// Losses counts the errors that Reset has cleared.
	Losses int
}

// New returns a solver, which starts its process at the first Reset.
func New(ctx context.Context, z3 *toolchain.Tool) *Solver { return &Solver{ctx: ctx, z3: z3} }

// Reset forgets everything, so that what follows is answered the same whatever came before. Each
// check may then use that many of Z3's resource units.
func (s *Solver) Reset(resources int) {
	if s.err != nil {
		s.Close()
		s.Losses++
	}
	s.pending = commands{names: map[Term]string{}, declared: map[string]bool{}}
	s.asserted, s.scopes, s.resources, s.counted, s.surcharge, s.err = nil, nil, resources, 0, 0, nil
	if s.process == nil {
		s.err = s.start()
	}
	s.pending.printf("(reset)(set-option :global-declarations true)")
}

func (s *Solver) start() error {
	ctx, kill := context.WithCancel(s.ctx)
	process := s.z3.Command(ctx, "-in")
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		kill()
		return err
	}
	s.process, s.kill, s.input, s.output = process, kill, input, bufio.NewReader(output)
	return nil
}

// Close ends the process.
func (s *Solver) Close() {
	if s.process != nil {
		s.ask("(exit)")
		s.kill()
		_ = s.process.Wait() // nothing depends on how it ended
		s.process = nil
	}
}

// Err says why the solver has stopped answering.
func (s *Solver) Err() error { return s.err }

// Spent is the number of resource units used since Reset.
func (s *Solver) Spent() int { return s.counted + s.surcharge + termCost*len(s.pending.names) }

// Push opens a scope, and returns the depth that PopTo takes to close it.
func (s *Solver) Push() (depth int) {
	s.pending.printf("(push)")
	s.scopes = append(s.scopes, len(s.asserted))
	return len(s.scopes) - 1
}

// PopTo takes back all that was asserted since the Push that returned a depth.
func (s *Solver) PopTo(depth int) {
	s.pending.printf("(pop %d)", len(s.scopes)-depth)
	s.asserted, s.scopes = s.asserted[:s.scopes[depth]], s.scopes[:depth]
}

// Assert adds a truth to the innermost scope.
func (s *Solver) Assert(t Term) {
	s.pending.assert(t)
	s.asserted = append(s.asserted, t)
}

// Sketch asks whether a term can be true, knowing nothing about products of unknowns but that equal
// factors give equal products. It is quick, and may call possible what is not.
func (s *Solver) Sketch(t Term) Answer {
	defer s.PopTo(s.Push())
	s.Assert(t)
	return s.check(s.resources)
}

// Examine is between Sketch and Check. It knows all about the products in the term itself.
func (s *Solver) Examine(t Term) Answer {
	defer s.PopTo(s.Push())
	s.Assert(t)
	return s.refine([]Term{t})
}

// Check asks whether a term can be true. If so it calls found, which may be nil, and which can use Value.
func (s *Solver) Check(t Term, found func()) Answer {
	defer s.PopTo(s.Push())
	s.Assert(t)
	answer := s.refine(s.asserted)
	if answer == Possible && found != nil {
		found()
	}
	return answer
}

// refine checks again with the meaning of the products in some terms, if the first answer needs that.
func (s *Solver) refine(terms []Term) Answer {
	answer := s.check(s.resources)
	if answer == Impossible || !slices.ContainsFunc(terms, Term.IsNonlinear) {
		return answer
	}
	s.pending.defineNonlinear(terms)
	before := s.counted
	answer = s.check(s.resources / nonlinearCost)
	s.surcharge += (s.counted - before) * (nonlinearCost - 1)
	return answer
}

func (s *Solver) check(resources int) Answer {
	// A limit that stayed in force would also apply to push, which then fails with an error.
	reply := s.ask(fmt.Sprintf("(set-option :rlimit %d)(check-sat)(set-option :rlimit 0)(get-info :rlimit)", resources))
	answer, isAnswer := answers[reply]
	if !isAnswer {
		s.fail(reply)
	}
	reply = s.readLine()
	spent, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(reply, "(:rlimit "), ")"))
	if err != nil {
		s.fail(reply)
	}
	if s.err != nil {
		return Undecided
	}
	s.counted = spent
	return answer
}

// Value returns an integer's value in the solution that Check has found.
func (s *Solver) Value(t Term) numeric.Int {
	reply := s.ask(fmt.Sprintf("(eval %s :completion true)", s.pending.name(t)))
	for s.err == nil && strings.HasPrefix(reply, "(-") && !strings.HasSuffix(reply, ")") {
		reply += s.readLine() // Z3 breaks a long line
	}
	value, ok := numeric.ParseInt(strings.NewReplacer("(", "", ")", "", " ", "").Replace(reply))
	if !ok {
		s.fail(reply)
	}
	return value
}

// ask sends a command after those that are pending, and returns the first line of the reply.
func (s *Solver) ask(command string) string {
	s.pending.printf("%s", command)
	if s.err == nil {
		defer time.AfterFunc(patience, s.kill).Stop()
		_, s.err = s.pending.WriteTo(s.input)
	}
	s.pending.Reset()
	return s.readLine()
}

func (s *Solver) readLine() (line string) {
	if s.err == nil {
		line, s.err = s.output.ReadString('\n')
	}
	return strings.TrimSpace(line)
}

func (s *Solver) fail(reply string) {
	if s.err == nil {
		s.err = fmt.Errorf("it said %.200q", reply)
	}
}
