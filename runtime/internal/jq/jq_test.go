package jq

import (
	"testing"

	"github.com/itda-go/itda/types"
)

// A program is compiled in itda's own process, and only run in a second one.
func FuzzCheck(f *testing.F) {
	f.Add(`[.items[] | select(.state == "open") | {id, n: "\(.n)"}] | group_by(.n) | map(length)`)
	f.Add(`def f($a): reduce .[] as [$x] (0; . + $x); try f(1) catch @base64`)
	f.Add(`import "a" as a; include "b"; $ENV`)
	f.Fuzz(func(t *testing.T, program string) {
		if err := Check(program); err != nil && types.CodeOf(err) != types.BadRequest {
			t.Errorf("got %v", err)
		}
	})
}
