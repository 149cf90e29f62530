package policy

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/spec"
)

// OverwritesBlindly reports whether op was drafted from a page's form, and sends
// it without reading it first, as all that itda 0.1.0 drafted do. A site takes a
// field that such a change leaves out as emptied or unticked.
func OverwritesBlindly(op *spec.Operation) bool {
	if op.LooksFirst() || IsRead(op) {
		return false
	}
	fromPage := strings.HasPrefix(op.Evidence, "a form on ")
	fromRecording := strings.Contains(op.Evidence, " recorded call")
	sendsForm := op.Body != nil && (op.Body.Form != nil || op.Body.Multipart != nil)
	// A script may send form data too. A page's own form is answered by a
	// redirect, or takes a token from its page.
	redirected := strings.Contains(op.Evidence, " answered 30")
	takesToken := slices.ContainsFunc(op.Preflight, func(step spec.Step) bool {
		return slices.ContainsFunc(step.Extract, func(e spec.Pair) bool {
			return strings.HasPrefix(e.Value, "css:input")
		})
	})
	return fromPage || fromRecording && sendsForm && (redirected || takesToken)
}
