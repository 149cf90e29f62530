package policy_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/spec"
)

func TestAQueryWithoutAKeyCanChooseTheRoute(t *testing.T) {
	op := &spec.Operation{Method: "GET", Path: "/wiki", Query: []spec.Input{{Name: "id", Wire: spec.NoKey}}}
	if why := policy.WhyNeverARead(op); !strings.Contains(why, "can choose the route") {
		t.Errorf("got %q", why)
	}
}
