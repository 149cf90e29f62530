package types_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/itda-go/itda/types"
)

func ExampleError() {
	err := types.Errorf(types.SiteRateLimited, "the site asked for a wait").Fix("call again in %ds", 30).With(types.Details{RetryAfter: 30})
	envelope, _ := json.Marshal(types.AsError(fmt.Errorf("wrapped: %w", err)))
	fmt.Println(string(envelope), err.Code.Exit())
	// Output: {"status":"site_rate_limited","message":"the site asked for a wait","remedy":"call again in 30s","retry_after":30} 13
}

func TestEveryErrorHasAnExitStatus(t *testing.T) {
	for err, want := range map[error]int{nil: 0, errors.New("odd"): 1, context.Canceled: 30, context.DeadlineExceeded: 30} {
		if got := types.CodeOf(err).Exit(); got != want {
			t.Errorf("%v exits %d, want %d", err, got, want)
		}
	}
}
