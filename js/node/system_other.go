//go:build !linux

package node

import (
	"os"
	"syscall"
)

// Only Linux has a signal for a parent's death. Elsewhere the worker ends at its closed pipe, once
// its watchdog has stopped the running call.
func dieWithParent() *syscall.SysProcAttr { return nil }

// Only Linux lets a pipe be resized.
func widen(*os.File) {}
