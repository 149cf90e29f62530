package trial

import (
	"net/http"
	"slices"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A Verdict sums up a check of one site.
type Verdict string

// The verdicts.
const (
	SignedOut   Verdict = "signed_out"
	SiteChanged Verdict = "site_changed"
	Blocked     Verdict = "blocked"
	Unreachable Verdict = "unreachable"
	Working     Verdict = "ok"
)

var worstFirst = []Verdict{SignedOut, SiteChanged, Blocked, Unreachable, Working}

// OrWorse returns the worse of v and other.
func (v Verdict) OrWorse(other Verdict) Verdict {
	return worstFirst[min(slices.Index(worstFirst, v), slices.Index(worstFirst, other))]
}

// Exit returns the exit status of a check that ends with v.
func (v Verdict) Exit() int { return []int{10, 11, 12, 30, 0}[slices.Index(worstFirst, v)] }

// Skipped is the status of an action that was not run.
const Skipped types.Code = "skipped"

// A Result is how one action did.
type Result struct {
	Site           string     `json:"site"`
	Action         string     `json:"action"`
	Status         types.Code `json:"status"`
	Detail         string     `json:"detail,omitempty"`
	DurationMS     *int64     `json:"duration_ms,omitempty"`
	Records        *int       `json:"records,omitempty"`
	UpstreamStatus int        `json:"upstream_status,omitempty"`

	Data jsontree.Value `json:"-"` // redacted
	Err  *types.Error   `json:"-"`
}

// Verdict returns what r alone says of its site.
func (r Result) Verdict() Verdict {
	gone := r.UpstreamStatus == http.StatusNotFound || r.UpstreamStatus == http.StatusGone
	switch exit := r.Status.Exit(); {
	case r.Status == types.OK || r.Status == Skipped || r.Status == types.APIDenied:
		return Working
	case exit == types.AuthRequired.Exit():
		return SignedOut
	case exit == types.ResponseMismatch.Exit() || r.Status == types.SiteRejected || r.Status == types.DataInvalid || gone:
		return SiteChanged
	case exit == types.BlockedBySite.Exit() || r.Status == types.SiteRateLimited:
		return Blocked
	}
	return Unreachable
}
