package schedule

// Progress is told how far a run has come, from any goroutine.
type Progress interface {
	// Activity names the stage that is starting, and Set counts its targets.
	Activity(text string)
	Set(done, total int)
	// Begin names a target that is under way, until end is called.
	Begin(name string) (end func())
	Done()
	Cases(n int)
}

type silent struct{}

func (silent) Activity(string)     {}
func (silent) Set(int, int)        {}
func (silent) Begin(string) func() { return func() {} }
func (silent) Done()               {}
func (silent) Cases(int)           {}
