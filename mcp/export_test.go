package mcp

import (
	"testing"
	"time"
)

// WaitForJobs sets how long a call waits for its job, until the test ends.
func WaitForJobs(t *testing.T, limit time.Duration) {
	usual := jobWait
	jobWait = limit
	t.Cleanup(func() { jobWait = usual })
}
