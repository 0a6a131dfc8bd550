package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"time"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
)

// warmUpTrips are not timed, so that the baseline is not charged for starting Node.
const warmUpTrips = 200

func (s *subject) roundTrip() error {
	types, target := s.Job.Types, s.Job.Target
	node := exec.Command(s.Job.Runtime.Node, s.Path, s.Job.Runtime.Module, target.Name)
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		return err
	}
	if err := node.Start(); err != nil {
		return err
	}
	requests, replies := json.NewEncoder(stdin), json.NewDecoder(stdout)
	var arena value.Arena
	var started time.Time
	args := make([]any, len(target.Params))
	for trip := -warmUpTrips; trip < s.Job.Settings.Cases; trip++ {
		if trip == 0 {
			s.result.Cases, s.result.InputSize, started = 0, 0, time.Now()
		}
		found := s.next(&arena)
		for i, param := range target.Params {
			args[i] = plain(types.Runtime(param.Type, found.Args[i]))
		}
		if err := requests.Encode(args); err != nil {
			return err
		}
		var got any
		if err := replies.Decode(&got); err != nil {
			return err
		}
		want := plain(types.Runtime(target.Result, *found.Result))
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("on %v the model gives %v and JavaScript %v", args, want, got)
		}
		s.result.Cases++
		s.result.InputSize += s.size(found.Args)
	}
	s.result.Seconds = time.Since(started).Seconds()
	stdin.Close()
	return node.Wait()
}

// plain returns a value of the benchmark's types as encoding/json holds it.
func plain(v jsvalue.Value) any {
	switch v.Kind {
	case jsvalue.Bool:
		return v.Bool
	case jsvalue.Number:
		return v.Number
	case jsvalue.String:
		return v.Text
	case jsvalue.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(item)
		}
		return items
	case jsvalue.Object, jsvalue.Map:
		entries := map[string]any{}
		for pair := range slices.Chunk(v.Items, 2) {
			entries[pair[0].Text] = plain(pair[1])
		}
		if v.Kind == jsvalue.Map {
			return map[string]any{"$map": entries}
		}
		return entries
	}
	panic("the baseline has no JSON for " + jsvalue.Display(v))
}
