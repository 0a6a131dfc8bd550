package schedule

import (
	"context"
	"encoding/json"

	"xcheck/driver/data/job"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

// Key hashes all that the result of a job depends on. It reports false for a task that cannot run.
func (t *Task) Key(ctx context.Context, j job.Job) (string, bool) {
	node, nodeErr := toolchain.Node(ctx)
	request, err := json.Marshal([]any{j, t.Code})
	if t.Obstacle != nil || nodeErr != nil || err != nil {
		return "", false
	}
	return cache.Key(string(request), t.binary.Key, node.Version), true
}
