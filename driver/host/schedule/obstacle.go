package schedule

import (
	"context"
	"errors"

	"xcheck/driver/data/report"
)

// obstacleOf returns nil for nil.
func obstacleOf(err error) *report.Obstacle {
	return obstacleOr(err, report.ToolUnavailable, "Mend that, and run again. `xcheck doctor` checks the tools and the cache.")
}

// obstacleOr gives the code and next step to an error that has none.
func obstacleOr(err error, code report.ReasonCode, nextStep string) *report.Obstacle {
	obstacle, ok := errors.AsType[*report.Obstacle](err)
	if ok || err == nil {
		return obstacle
	}
	if errors.Is(err, context.Canceled) {
		return &report.Obstacle{ReasonCode: report.Interrupted, Reason: "The run was interrupted.", NextStep: "Run it again."}
	}
	return &report.Obstacle{ReasonCode: code, Reason: err.Error(), NextStep: nextStep}
}
